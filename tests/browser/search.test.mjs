// "Break it for me", in its worker.
import assert from "node:assert/strict";
import { eventually, pageTest } from "./app.mjs";
import { requests, roundtable } from "./product.mjs";

async function ask(app, property, crashes, falseSuspicions) {
  await app.field("property").selectOption(property);
  await app.field("crashes").fill(String(crashes));
  await app.field("false-suspicions").fill(String(falseSuspicions));
  await app.click("search");
}

const answers = (app, verdict) => app.counts(`[data-verdict="${verdict}"]`, 1);

pageTest("a counterexample is found, opens as a branch, and can be stepped through", async (app) => {
  const fetched = [];
  app.page.on("request", (request) => fetched.push(request.url()));
  await app.visit();
  const loads = () => fetched.filter((url) => url.includes("worker_bg")).length;
  assert.equal(loads(), 0, "the search loads on first use");
  const rehearsal = app.page.waitForEvent("worker");
  await app.click("open-search");
  await rehearsal;
  await eventually(() => assert.equal(app.page.workers().length, 0));
  await ask(app, "agreement", 1, 1);
  await answers(app, "violated");
  assert.equal(loads(), 1, "its code is kept");
  await app.shows({ agreement: "violated", accuracy: "broken" });
  const last = await app.step();

  await app.click("watch");
  for (let step = 3; step < last; step++) {
    await app.shows({ step, agreement: "holds" });
    await app.click("step");
  }
  await app.shows({ step: last, agreement: "violated" });
  const scenario = await app.scenario();
  await app.showsEndOf(scenario);
  assert.equal(scenario.match(/^crash /gm).length, 1);
  await app.click("return");
  await app.showsEndOf(requests("flooding"));
});

pageTest("one false suspicion alone is harmless, as the command also finds", async (app) => {
  await app.visit();
  await app.click("open-search");
  await ask(app, "agreement", 0, 1);
  await answers(app, "holds");
  await app.says("[data-verdict]", /1 false suspicion/);
  await app.showsEndOf(requests("flooding"));
  const native = roundtable(["search", "-", "--break", "agreement", "--false-suspicions", "1", "--json"], requests("flooding"));
  assert.equal(JSON.parse(native.stdout).verdict, "holds");
});

pageTest("a finished run is searched from the start, and any other from the step on show", async (app) => {
  await app.open(requests("flooding", 3, "run"));
  await app.click("open-search");
  await app.holds("from", "the start");
  await app.field("from").selectOption({ index: 1 });
  await ask(app, "agreement", 0, 2);
  await answers(app, "holds");
  await app.field("from").selectOption("the start");
  await app.click("search");
  await answers(app, "violated");

  await app.open(requests("flooding", 3, "round", "crash p1"), "&step=9");
  await app.click("open-search");
  await app.holds("from", "step 9");
  await ask(app, "agreement", 0, 2);
  await answers(app, "holds");
});

pageTest("lifting an assumption changes the answer", async (app) => {
  await app.open(requests("flooding", 4));
  await app.click("open-search");
  await ask(app, "agreement", 2, 0);
  await answers(app, "holds");
  await app.page.getByRole("checkbox", { name: "clean-crash" }).check();
  await app.click("search");
  await app.shows({ agreement: "violated", accuracy: "kept", "clean-crash": "broken" });
});

pageTest("the default question finds what a safeguard was for", async (app) => {
  await app.open(requests("leader-driven").replace("\n", "\nwithout lock-in\n"));
  await app.click("open-search", "search");
  await answers(app, "violated");
  await app.shows({ "uniform-agreement": "violated" });
});

pageTest("a run with no request gets no verdict", async (app) => {
  await app.open("algorithm flooding\n");
  await app.click("open-search", "search");
  await app.alerts(/propos|request/);
  await app.counts("[data-verdict]", 0);
});

pageTest("a long search shows progress, leaves the page usable, and stops as unknown", async (app) => {
  await app.open(requests("leader-driven", 7));
  await app.click("open-search");
  await ask(app, "agreement", 3, 6);
  await app.find('[data-progress]:not([data-progress="0"])').waitFor();
  await eventually(() => assert.equal(app.page.workers().length, 1, "the rehearsal's worker has ended"));
  await app.click("step");
  await app.shows({ step: 8 });
  await app.click("stop");
  await answers(app, "unknown");
  await eventually(() => assert.equal(app.page.workers().length, 0));

  await app.field("algorithm").selectOption("hierarchical");
  await app.click("restart");
  await ask(app, "agreement", 0, 1);
  await answers(app, "violated");
});

pageTest("an answer does not outlive its question", async (app) => {
  await app.visit();
  await app.click("open-search");
  await ask(app, "agreement", 0, 1);
  await answers(app, "holds");
  await app.field("crashes").fill("1");
  await app.counts("[data-verdict]", 0);
  await app.click("search");
  await answers(app, "violated");
  await app.field("algorithm").selectOption("leader-driven");
  await app.counts("[data-verdict]", 0);
});

pageTest("a double click on Search does not stop it", async (app) => {
  await app.visit();
  await app.click("open-search");
  await app.button("search").dblclick();
  await answers(app, "violated");
});

pageTest("a negative number of faults is refused, and stays as typed", async (app) => {
  await app.visit();
  await app.click("open-search");
  await app.field("crashes").clear();
  await app.page.keyboard.type("-1\n");
  await app.alerts("“-1” is no number of faults");
  await app.holds("crashes", "-1");
  await app.counts("[data-verdict], [data-progress]", 0);
});
