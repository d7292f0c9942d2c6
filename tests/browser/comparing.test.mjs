// Two algorithms side by side.
import assert from "node:assert/strict";
import { eventually, pageTest } from "./app.mjs";
import { collisions, cutOff, scrolling } from "./measure.mjs";
import { nativeOutcome, requests, story } from "./product.mjs";

const THEIRS = '[aria-label="The other algorithm"]';
const compares = (app, property, status) => app.counts(`[data-compared="${property}"][data-status="${status}"]:visible`, 1);

pageTest("two algorithms meet the same faults, side by side", async (app) => {
  const faults = ["slow p1", "suspect p2 p1", "suspect p3 p1", "run"];
  const comparesTo = (scenario) =>
    eventually(async () => {
      const statuses = await app.find("[data-compared]").evaluateAll((rows) => rows.map(({ dataset }) => [dataset.compared, dataset.status]));
      assert.deepEqual(Object.fromEntries(statuses), nativeOutcome(scenario).properties);
    });
  await app.open(requests("flooding", 3, ...faults));
  await app.click("open-compare", "compare leader-driven");
  await app.shows({ agreement: "violated" });
  await comparesTo(requests("leader-driven", 3, ...faults));
  const { messages_sent } = nativeOutcome(requests("leader-driven", 3, ...faults));
  await app.says(THEIRS, `${messages_sent} messages`);

  await app.click("p1", "slow");
  await app.runOut();
  await comparesTo(requests("leader-driven", 3, ...faults, "release p1", "run"));
  await app.field("compared").selectOption("hierarchical");
  await comparesTo(requests("hierarchical", 3, ...faults, "release p1", "run"));
  await app.page.getByRole("slider").fill("6");
  await comparesTo(requests("hierarchical", 3, ...faults.slice(0, 3)));
  await app.reload();
  await comparesTo(requests("hierarchical", 3, ...faults.slice(0, 3)));
  await app.click("close-compare");
  await app.counts("[data-compared]", 0);
});

pageTest("a link opens a comparison of two logs", async (app) => {
  await app.open(story("total-order-forks"), "&compare=total-order/leader-driven");
  await app.shows({ logs: ["a", "b", "b"], "total-order": "violated" });
  await app.counts('[data-compared="total-order"][data-status="holds"]', 1);
});

pageTest("Share keeps the comparison, and its link opens it", async (app) => {
  await app.open(story("flooding-slow-process"));
  await app.click("open-compare", "compare leader-driven");
  const link = await app.link();
  await app.click("close");
  await compares(app, "agreement", "holds");
  await app.visit(link);
  await app.shows({ agreement: "violated" });
  await app.holds("compared", "leader-driven");
  await compares(app, "agreement", "holds");
});

pageTest("the right side goes on when the left side is stuck", async (app) => {
  await app.open(requests("leader-driven"), "&compare=flooding-uniform");
  await app.click("p2", "crash", "p3", "crash", ...Array(8).fill("wave"));
  await app.shows({ decisions: [null, null, null], down: ["p2", "p3"] });
  await compares(app, "termination", "holds");
});

pageTest("6.1 beside 6.12 shows durability on both sides", async (app) => {
  for (const view of ["", "&present"]) {
    await app.open(requests("total-order", 3, "run", "crash p2", "recover p2"), `&compare=logged-total-order${view}`);
    await app.counts('[data-property="durability"][data-status="violated"]:visible', 1);
    await compares(app, "durability", "holds");
  }
});

pageTest("two total orders, forked on the left, are presented with their logs and nothing cut off", async (app) => {
  await app.open(story("total-order-forks"), "&compare=total-order/leader-driven&present");
  await app.drawn();
  assert.deepEqual(await app.find(".lines li:visible").allTextContents(), ["p1 [a]", "p2 [b]", "p3 [b]", "p1 [] lags", "p2 [b]", "p3 [b]"]);
  assert.deepEqual(await app.page.evaluate(cutOff, ".side .verdicts"), []);
  assert.deepEqual(await app.page.evaluate(scrolling), []);
});

pageTest("a presented comparison has room for up to seven processes", async (app) => {
  const faults = [];
  for (const processes of [3, 4, 7]) {
    const suspicions = Array.from({ length: processes - 1 }, (_, index) => `suspect p${index + 2} p1`);
    const beside = {
      "leader-driven": requests("flooding", processes, "slow p1", ...suspicions, "run"),
      "logged-total-order": requests("total-order", processes, "run", "crash p2", "recover p2", "run"),
    };
    for (const [other, scenario] of Object.entries(beside)) {
      await app.open(scenario, `&compare=${other}&present`);
      await app.drawn();
      await app.shoot(`comparing ${processes} ${other}`);
      const found = [...(await app.page.evaluate(collisions)), ...(await app.page.evaluate(cutOff, ".side .verdicts"))];
      faults.push(...found.map((fault) => `${processes} beside ${other}: ${fault}`));
    }
  }
  assert.deepEqual(faults, []);
});
