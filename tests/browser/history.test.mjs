// Going back, branching, asking "what if", editing the text, and reloading.
import assert from "node:assert/strict";
import { eventually, pageTest } from "./app.mjs";
import { asStored, filesIn, nativeOutcome, requests, scenarioIn, story } from "./product.mjs";

const FAULTS = ["slow p1", "suspect p2 p1", "suspect p3 p1"];
const SPLIT = requests("flooding", 3, ...FAULTS, "round", "round");

async function countsBranches(app, count) {
  await app.click("tab Branches");
  await app.counts('[data-action="branch"]', count);
}

async function splitByHand(app) {
  await app.visit();
  await app.click("p1", "slow", "suspect-all", "round", "round");
  await app.showsEndOf(SPLIT);
}

pageTest("going forward again replays the recorded future, faults included", async (app) => {
  await splitByHand(app);
  const last = await app.step();
  await app.click("back");
  await app.shows({ step: last - 1 });
  await app.click("step");
  await app.showsEndOf(SPLIT);
  await app.page.getByRole("slider").fill("3");
  await app.showsEndOf(requests("flooding"));
  await app.click("step", "step", "step");
  await app.showsEndOf(requests("flooding", 3, ...FAULTS));
  await app.click("round", "round");
  await app.showsEndOf(SPLIT);
  await countsBranches(app, 1);
});

pageTest("only an action that differs makes a branch, and the prepared run is one click away", async (app) => {
  await splitByHand(app);
  await app.page.getByRole("slider").fill("3");
  await app.click("slow");
  await app.counts('[data-action="return"]', 0);
  await app.click("p2", "crash");
  await app.runOut();
  const branch = requests("flooding", 3, "slow p1", "crash p2", "run");
  await app.showsEndOf(branch);
  await app.click("return");
  await app.shows({ step: 4, down: [] });
  await app.press("End");
  await app.showsEndOf(SPLIT);

  await countsBranches(app, 2);
  await app.button("branch").last().click();
  await app.showsEndOf(branch);
  await app.click("return", "forget");
  await countsBranches(app, 1);
});

pageTest("a branch can start in the middle of a round", async (app) => {
  await app.open(requests("flooding", 3, "round"), "&step=5");
  await app.click("p1", "crash");
  await app.showsEndOf(requests("flooding", 3, "step 2", "crash p1"));
  await app.showsEndOf(await app.scenario());
});

pageTest("Restart keeps the proposals, and the run that it left", async (app) => {
  await splitByHand(app);
  await app.click("restart");
  await app.showsEndOf(requests("flooding"));
  await app.click("return");
  await app.showsEndOf(SPLIT);
});

pageTest("another proposal replays the same faults", async (app) => {
  await splitByHand(app);
  await app.click("tab What if");
  await app.field("proposal-p3").fill("-7");
  await app.press("Enter");
  await app.shows({ decisions: [-7, -7, -7], accuracy: "broken", agreement: "holds" });
  await app.field("proposal-p2").fill("7.5");
  await app.press("Enter");
  await app.alerts("7.5");
  await app.shows({ decisions: [-7, -7, -7] });
  await app.click("return");
  await app.showsEndOf(SPLIT);
});

pageTest("a half-typed proposal survives a redraw", async (app) => {
  await app.visit();
  await app.click("tab What if");
  await app.field("proposal-p1").fill("23");
  await app.page.setViewportSize({ width: 1400, height: 800 });
  await app.drawn();
  assert.equal(await app.field("proposal-p1").inputValue(), "23");
});

pageTest("another algorithm meets the same faults, and what cannot happen is skipped visibly", async (app) => {
  await app.open(requests("flooding", 3, "deliver p3 p2", ...FAULTS, "run"));
  await app.shows({ agreement: "violated" });
  await app.field("algorithm").selectOption("leader-driven");
  await app.shows({ agreement: "holds", "stable-leader": "kept" });
  await app.says("footer [aria-live]", /skipped/);
  const scenario = await app.scenario();
  assert.match(scenario, /^#.*deliver p3 p2/m);
  assert.ok(scenario.includes(FAULTS.join("\n")), scenario);
  await app.showsEndOf(scenario);
});

pageTest("the text follows the clicks, and the run follows the text", async (app) => {
  await app.visit();
  await app.click("tab Text", "p2", "crash");
  await eventually(async () => assert.equal(await app.field("scenario").inputValue(), requests("flooding", 3, "crash p2")));
  await app.field("scenario").click();
  await app.press("Control+End");
  await app.page.keyboard.type("recover p2\nrun");
  await app.showsEndOf(requests("flooding", 3, "crash p2", "recover p2", "run"));
  await app.field("scenario").fill(story("total-order-forks"));
  await app.showsEndOf(story("total-order-forks"));
});

pageTest("an error in the text names its line, and the last good run stays", async (app) => {
  await app.open(SPLIT);
  await app.click("tab Text");
  await app.field("scenario").fill(requests("flooding", 3, "crahs p1"));
  await app.alerts(/line 6\b.*crash/i);
  await app.showsEndOf(SPLIT);
  await app.field("scenario").fill(requests("flooding", 3, "crash p1", "", "deliver p2 p1"));
  await app.alerts(/line 8\b.*p1/i);
  await app.showsEndOf(SPLIT);
  await app.click("discard");
  await app.counts('[role="alert"]', 0);
  assert.equal(await app.field("scenario").inputValue(), SPLIT);
});

pageTest("a faulty line that is out of sight can be brought into view", async (app) => {
  await app.visit();
  await app.click("tab Text");
  await app.field("scenario").fill(requests("flooding", 3, "crahs p1", ...Array(80).fill("step")));
  await app.alerts(/line 6\b/i);
  await app.find(".sheet").evaluate((sheet) => sheet.scrollTo(0, sheet.scrollHeight));
  await app.click("show-line");
  const [line, sheet] = [await app.find(".faulty").boundingBox(), await app.find(".sheet").boundingBox()];
  assert.ok(line.y >= sheet.y && line.y < sheet.y + sheet.height);
});

pageTest("a long text is edited a stretch at a time, and the rest of it stays", async (app) => {
  const long = requests("flooding", 3, ...Array(4500).fill("# padding"), "crash p1");
  await app.open(long);
  await app.click("tab Text", "later-lines");
  await app.field("scenario").fill("crahs p2");
  await app.alerts(/line 2001\b/i);
  await app.field("scenario").fill("crash p2\n");
  await app.showsEndOf(requests("flooding", 3, "crash p2", "crash p1"));
  assert.equal(await app.field("scenario").inputValue(), "crash p2\n");
});

pageTest("a failed expectation is reported at its line, and the run goes on", async (app) => {
  const scenario = requests("flooding", 3, "expect p1 decides 9", "run");
  await app.open(scenario);
  await app.showsEndOf(scenario);
  await app.click("tab Text");
  await app.says('[role="status"]', /line 6\b/i);
});

pageTest("the address comes to hold the run, for any other tab to open", async (app) => {
  await splitByHand(app);
  await app.click("back");
  const [outcome, link] = [await app.outcome(), await app.link()];
  await eventually(() => assert.equal(app.page.url(), link));
  assert.equal(scenarioIn(link), SPLIT);
  await app.visit(link);
  await app.showsOutcome(outcome);
});

pageTest("a reload loses no branch, no place and no half-typed text", async (app) => {
  await splitByHand(app);
  await app.page.getByRole("slider").fill("4");
  await app.click("p3", "crash", "wave", "back");
  await app.drawn();
  const outcome = await app.outcome();
  await app.reload();
  await app.showsOutcome(outcome);
  await countsBranches(app, 2);

  await app.click("tab Text");
  await app.field("scenario").fill("algorithm flooding\npropose p1");
  await app.reload();
  await app.click("tab Text");
  await app.alerts(/line 2\b/i);
  assert.equal(await app.field("scenario").inputValue(), "algorithm flooding\npropose p1");
  await app.showsOutcome(outcome);
  await app.click("return");
  await app.press("End");
  await app.showsEndOf(SPLIT);
});

for (const { name, text } of filesIn("tests/browser/storage", ".json")) {
  pageTest(`a tab's storage from ${name} opens to the same runs`, async (app) => {
    const { storage, shown, ends, fields = {} } = JSON.parse(text);
    await app.page.addInitScript((runs) => sessionStorage.setItem("roundtable:runs", runs), JSON.stringify(storage));
    await app.visit();
    await app.showsStoredOutcome(shown);
    for (const [tab, values] of Object.entries(fields)) {
      await app.click(`tab ${tab}`);
      for (const [field, value] of Object.entries(values)) await app.holds(field, value);
    }
    await countsBranches(app, ends.length);
    for (const [index, end] of ends.entries()) {
      await app.button("branch").nth(index).click();
      await app.press("End");
      await app.showsStoredOutcome(end);
    }
    assert.deepEqual(new Set(storage.branches.map((branch) => asStored(nativeOutcome(branch.text)))), new Set(ends));
  });
}

pageTest("a double click on a branch's × removes only that one, and it can be brought back", async (app) => {
  await app.visit();
  await app.click("p1", "crash", "back", "p2", "crash", "back", "p3", "crash");
  await countsBranches(app, 3);
  await app.button("forget").first().dblclick();
  await countsBranches(app, 2);
  await app.click("undo");
  await countsBranches(app, 3);
});
