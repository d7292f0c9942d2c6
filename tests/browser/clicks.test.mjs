// Consensus by hand: every fault, by clicks alone.
import assert from "node:assert/strict";
import { eventually, pageTest } from "./app.mjs";
import { requests } from "./product.mjs";

const after = (...lines) => requests("flooding", 3, ...lines);
const UNDECIDED = [null, null, null];

pageTest("the page opens on three proposals in flight, and one round decides", async (app) => {
  await app.visit();
  await app.showsEndOf(after());
  await app.counts("[data-message]", 6);
  await app.click("round");
  await app.shows({ decisions: [4, 4, 4], agreement: "holds", termination: "holds" });
});

pageTest("slow, everyone suspects, Round, Round is the split, and withdrawing mends nothing", async (app) => {
  await app.visit();
  await app.click("p1", "slow", "suspect-all", "round", "round");
  await app.shows({ decisions: [4, 7, 7], down: [], agreement: "violated", accuracy: "broken" });
  await app.says('[data-property="agreement"]', /p1.*p2/);
  await app.click("suspect-all", "slow");
  await app.runOut();
  await app.shows({ decisions: [4, 7, 7], agreement: "violated" });
  await app.showsEndOf(await app.scenario());

  await app.find('[data-assumption="accuracy"] [data-action="go-to-step"]').click();
  await app.shows({ step: 5, accuracy: "broken", agreement: "holds" });
  await app.click("back");
  await app.shows({ accuracy: "kept" });
});

pageTest("a suspicion is one toggle for each peer", async (app) => {
  await app.visit();
  await app.click("p1", "slow", "p2", "suspect p1", "p3", "suspect p1");
  await app.counts('[data-action="suspect"][aria-pressed="true"]', 1);
  await app.click("suspect p1");
  await app.counts('[data-action="suspect"][aria-pressed="true"]', 0);
  await app.click("round", "round");
  await app.showsEndOf(after("slow p1", "suspect p2 p1", "suspect p3 p1", "restore p3 p1", "round 2"));
});

pageTest("a click delivers a message, and its cross drops it", async (app) => {
  await app.visit();
  await app.message("p3", "p1").click();
  await app.showsEndOf(after("deliver p3 p1"));
  await app.message("p1", "p2").hover();
  await app.find('[data-action="drop"]:visible').click();
  await app.runOut();
  await app.showsEndOf(after("deliver p3 p1", "drop p1 p2", "run"));
  await app.shows({ "reliable-links": "broken" });
});

pageTest("a stack fans out, so that a younger message can overtake", async (app) => {
  const stacked = after("slow p1", "round");
  await app.open(stacked);
  await app.message("p1", "p2").first().hover();
  await app.message("p1", "p2").nth(1).click();
  await app.showsEndOf(`${stacked}deliver p1 p2 2`);
  await app.shows({ decisions: [4, 4, null] });
});

pageTest("the list of messages delivers and drops them too", async (app) => {
  await app.visit();
  await app.click("tab In flight", "deliver", "tab In flight");
  await app.find('li [data-action="drop"]').last().click();
  await app.showsEndOf(after("deliver p1 p2", "drop p3 p2"));
});

pageTest("a missed crash blocks the run, until the detector notices", async (app) => {
  await app.visit();
  await app.click("detection", "p1", "crash-midway", "crash-mid-broadcast");
  await app.runOut();
  await app.shows({ decisions: UNDECIDED, down: ["p1"], agreement: "holds", termination: "violated", completeness: "broken" });
  await app.says("footer [aria-live]", /p1/);
  await app.click("p2");
  await app.says('[aria-label="Details"]', /waiting for[^.]*p1/);
  await app.click("detection");
  await app.runOut();
  await app.shows({ decisions: [null, 7, 7], termination: "holds", completeness: "kept" });
});

pageTest("a recovered process starts afresh, and only what can happen is offered", async (app) => {
  await app.visit();
  await app.counts('[data-action="recover"]', 0);
  await app.click("round", "p2", "crash");
  await app.shows({ down: ["p2"] });
  await app.counts('[data-action="crash"], [data-action="suspect"], [data-message][data-to="p2"]', 0);
  await app.click("recover");
  await app.shows({ down: [], decisions: [4, null, 4], "no-restart": "broken" });
  await app.click("propose");
  await app.showsEndOf(after("round", "crash p2", "recover p2", "propose p2 2"));
});

pageTest("a crash mid-broadcast reaches only those who are ticked", async (app) => {
  await app.visit();
  await app.click("p1", "crash-midway");
  await app.page.getByRole("dialog").getByRole("checkbox", { name: "p2" }).check();
  await app.click("crash-mid-broadcast");
  await app.showsEndOf(after("crash p1", "drop p1 p3"));
  await app.runOut();
  await app.shows({ decisions: [null, 4, 4], agreement: "holds", "clean-crash": "kept" });
});

pageTest("a slow process's messages wait, unless clicked or released", async (app) => {
  await app.visit();
  await app.click("p1", "slow");
  await app.runOut();
  await app.shows({ decisions: [4, null, null], accuracy: "kept", termination: "pending" });
  await app.message("p1", "p3").first().click();
  await app.shows({ decisions: [4, null, 4] });
  await app.click("slow");
  await app.runOut();
  await app.shows({ decisions: [4, 4, 4] });
});

pageTest("nothing crosses a cut until it is healed", async (app) => {
  await app.visit();
  await app.click("detection", "p1", "cut-off");
  await app.runOut();
  const cut = after("detection manual", "partition p1", "run");
  await app.showsEndOf(cut);
  await app.message("p1", "p2").click();
  await app.alerts(/p1.*p2/);
  await app.showsEndOf(cut);
  await app.click("heal");
  await app.counts('[role="alert"]', 0);
  await app.runOut();
  await app.shows({ decisions: [4, 4, 4] });
});

pageTest("there can be 2 to 12 processes", async (app) => {
  await app.visit();
  assert.equal(await app.field("processes").locator("option").count(), 11);
  await app.choose("processes", "12");
  await app.showsEndOf(requests("flooding", 12));
  await app.choose("processes", "2");
  await app.showsEndOf(requests("flooding", 2));
  await app.runOut();
  await app.shows({ decisions: [4, 4] });
});

pageTest("Play runs to the end and stops there", async (app) => {
  await app.open(requests("flooding", 2));
  await app.choose("speed", "4×");
  const idle = await app.button("play").textContent();
  await app.click("play");
  await app.showsEndOf(requests("flooding", 2, "run"));
  await eventually(async () => assert.equal(await app.button("play").textContent(), idle));
});

pageTest("a click in the diagram goes to that step", async (app) => {
  await app.open(after("run"));
  const last = await app.step();
  await app.click("tab Diagram");
  await app.find("#diagram").click({ position: { x: 60, y: 40 } });
  await eventually(async () => assert.ok((await app.step()) < last));
  await app.counts('[data-action="causes"][aria-pressed="true"]', 1);
});

pageTest("a crash inside an earlier step keeps the others' proposals", async (app) => {
  await app.visit();
  await app.click("crash-midway", "crash-mid-step 0");
  await app.runOut();
  await app.shows({ down: ["p1"], decisions: [null, 7, 7] });
});

pageTest("a double click on Crash does not recover, and one on Step steps twice", async (app) => {
  await app.visit();
  await app.click("p1");
  await app.button("crash").dblclick();
  await app.button("step").dblclick();
  await app.showsEndOf(requests("flooding", 3, "crash p1", "step", "step"));
});

pageTest("Why? lights the chain from the breach to the witnesses, and puts it out again", async (app) => {
  const diagram = () => app.find("#diagram").innerHTML();
  await app.visit();
  await app.click("p1", "slow", "suspect-all", "round", "round");
  await app.shows({ agreement: "violated" });
  await app.click("tab Diagram");
  await app.drawn();
  const plain = await diagram();
  await app.click("why agreement");
  await app.counts('[data-action="why"][aria-pressed="true"]', 1);
  assert.notEqual(await diagram(), plain);
  await app.click("why agreement");
  await app.counts('[data-action="why"][aria-pressed="false"]', 1);
  assert.equal(await diagram(), plain);
});

pageTest("under 6.1, Crash midway tells its sends apart, and a fresh entry can reach only some", async (app) => {
  await app.open("algorithm total-order\nbroadcast p1 a\n");
  await app.click("crash-midway");
  const rows = await app.find('.tick:has([name="send"])').allTextContents();
  assert.ok(rows.length > 1 && new Set(rows).size === rows.length, rows.join("|"));
  await app.field("send").first().check();
  await app.page.getByRole("checkbox", { name: "p2" }).check();
  await app.click("crash-mid-broadcast");
  await app.shows({ down: ["p1"] });
  assert.deepEqual((await app.outcome()).links, ["p1>p2"]);
});
