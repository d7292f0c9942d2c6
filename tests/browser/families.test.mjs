// Registers, broadcast and commit by clicks.
import assert from "node:assert/strict";
import { pageTest } from "./app.mjs";

const deliver = (app, from, to, text) => app.message(from, to).filter({ hasText: text }).first().click();

const WRITE_BACK = `trigger ⟨ beb, Broadcast | [IMPOSE, rid, newest, v] ⟩

upon event ⟨ beb, Deliver | p, [IMPOSE, r, t, v] ⟩ do
    if t > ts then (ts, val) := (t, v)
    trigger ⟨ pl, Send | p, [IMPOSED, r, v] ⟩

upon event ⟨ pl, Deliver | p, [IMPOSED, r, v] ⟩ do
    imposed[r] := imposed[r] ∪ {p}
    if #(imposed[r]) = floor(N/2) + 1 then trigger ⟨ onrr, ReadReturn | v ⟩`;

pageTest("majority voting reads new and then old by clicks, and a write-back typed into its listing mends that", async (app) => {
  await app.open("algorithm majority-voting\n");
  await app.click("p1", "write");
  await app.says(".actions", "p1's write has not returned yet");
  assert.ok(await app.button("read").isDisabled());
  await app.click("p2", "read");
  await app.counts('[data-action="write"]', 0);
  await deliver(app, "p2", "p1", "READ");
  await deliver(app, "p1", "p2", "VALUE");
  await app.shows({ atomicity: "holds" });
  await app.says("#diagram", "register: 5");
  await app.click("p3", "read");
  await deliver(app, "p3", "p2", "READ");
  await deliver(app, "p2", "p3", "VALUE");
  await app.shows({ atomicity: "violated", regularity: "holds" });
  assert.ok(await app.find('[data-property="atomicity"]').isVisible());
  await app.says("#diagram", "read → 5 ended before read → ⊥ began");

  await app.click("edit");
  await app.find('script[id="editor.js"]').waitFor({ state: "attached" });
  const editor = app.find("[data-editor]");
  const mended = (await editor.inputValue())
    .replace("rid := 0;", "rid := 0; imposed := [∅]^N;")
    .replace("v := highestval(readlist)", "(newest, v) := highest(readlist)")
    .replace("trigger ⟨ onrr, ReadReturn | v ⟩", WRITE_BACK);
  await editor.fill(mended);
  await app.shows({ atomicity: "holds", termination: "pending" });
  await app.click("tab Diagram");
  await app.runOut();
  await app.shows({ atomicity: "holds", regularity: "holds", termination: "holds" });
  await app.says("#diagram", /→ 5/);
});

pageTest("a queued request is made by a click, in a challenge and while presenting", async (app) => {
  const opening = "algorithm eager-reliable-broadcast\nbroadcast p1 a\nlater broadcast p1 b\ngoal fifo-order violated\n";
  for (const parts of ["", "&present"]) {
    await app.open(opening, parts);
    await app.says('[data-action="later"][data-target="p1"]', "broadcast b");
    await app.button("later", "p1").click();
    await app.counts('[data-action="later"]', 0);
    await deliver(app, "p1", "p3", /DATA b/);
    await app.shows({ "fifo-order": "violated", logs: ["a b", "", "b"] });
    await app.counts('[data-challenge="solved"]', 1);
    await app.says(".deliveries svg", "p1 broadcast a before b");
  }
});

pageTest("one vote to abort aborts everywhere", async (app) => {
  await app.open("algorithm non-blocking-atomic-commit\n");
  await app.click("p1", "vote-commit", "p2", "vote-abort", "p3", "vote-commit");
  await app.runOut();
  await app.counts('[data-process][data-decision="ABORT"]', 3);
  assert.match(await app.find('[data-process="p3"]').getAttribute("aria-label"), /decided ABORT, voted COMMIT/);
});
