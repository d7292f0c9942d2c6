// Exercises on listings, marked by the worker as one types.
import assert from "node:assert/strict";
import path from "node:path";
import { pageTest } from "./app.mjs";
import { DIST, roundtable } from "./product.mjs";

const FILE = "exercises/03-forget-what-was-relayed.txt";
const standing = (app, expected) => app.counts(`[data-exercise="${expected}"]`, 1);

async function retype(app, old, typed) {
  const editor = app.find("[data-editor]");
  await editor.fill((await editor.inputValue()).replace(old, typed));
}

pageTest("an exercise is mended by way of its counterexample, and the command marks its link", async (app) => {
  await app.allowClipboard();
  await app.visit();
  await app.click("open-lessons");
  await app.find(".exercises summary").click();
  await app.click(`open-exercise ${FILE}`, "edit-answer");
  await app.counts(".coloured .locked", 4);
  await retype(app, "correct := Π;", "correct := Π; seen := ∅;");
  await app.says("[data-exercise]", "the no-duplication property is violated");
  const unsolved = await app.link();

  await app.click("counterexample");
  await app.shows({ "no-duplication": "violated" });
  await app.click("edit-answer");
  await retype(app, "if m ∉ from[s] then", "if m ∉ seen then\n        seen := seen ∪ {m}");
  await standing(app, "solved");
  await app.click("hand-in");
  await app.says(".toast", /copied/i);

  const marks = roundtable(["check", path.join(DIST, FILE), await app.clipboard(), unsolved]);
  assert.match(marks.stdout, /^1: solved.*\n2: not solved: the no-duplication/);
});
