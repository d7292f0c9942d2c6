// What is typed is neither garbled nor lost, and costs no run.
import assert from "node:assert/strict";
import { pageTest } from "./app.mjs";
import { requests } from "./product.mjs";

/** Types each letter as an `input` event of its own, all before the page can draw. */
function typeAtOnce(field, letters) {
  return field.evaluate((element, letters) => {
    for (const letter of letters) {
      element.value += letter;
      element.dispatchEvent(new InputEvent("input", { bubbles: true }));
    }
  }, letters);
}

async function typeAtTheEnd(app, text) {
  await app.field("scenario").press("ControlOrMeta+End");
  await app.page.keyboard.type(text);
}

pageTest("several input events before one render are typed once each", async (app) => {
  await app.open(requests("total-order"));
  await app.click("tab Text");
  await typeAtOnce(app.field("scenario"), "run");
  await app.showsEndOf(requests("total-order", 3, "run"));
  await app.holds("scenario", `${requests("total-order")}run`);
  await typeAtOnce(app.field("entry"), "abc");
  await app.drawn();
  await app.holds("entry", "abc");
});

pageTest("typing in the middle of the text keeps the caret, while the run follows", async (app) => {
  await app.open(requests("flooding", 3, "run"));
  await app.click("tab Text");
  await app.field("scenario").press("ControlOrMeta+Home");
  await app.press("ArrowDown", "ArrowDown", "End", "0");
  await app.shows({ decisions: [7, 7, 7] });
  await app.page.keyboard.type("0");
  await app.holds("scenario", requests("flooding", 3, "run").replace("p1 4", "p1 400"));
});

pageTest("a typo, its removal and an edit leave the clicked branch as it was", async (app) => {
  const clicked = requests("flooding", 3, "crash p1");
  await app.visit();
  await app.click("crash", "tab Text");
  await typeAtTheEnd(app, "x");
  await app.alerts(/line 7\b/i);
  await app.press("Backspace");
  await app.counts('[role="alert"]', 0);
  await app.field("scenario").fill(requests("flooding", 3, "crash p2"));
  await app.shows({ down: ["p2"] });
  await app.click("return");
  await app.showsEndOf(clicked);
  await app.holds("scenario", clicked);
});

pageTest("a click just after typing is added to what was typed", async (app) => {
  await app.visit();
  await app.click("tab Text");
  await typeAtTheEnd(app, "crash p3");
  await app.click("round");
  await app.showsEndOf(requests("flooding", 3, "crash p3", "round"));
});

pageTest("an error does not hide the line that is being typed", async (app) => {
  await app.open(requests("flooding", 3, ...Array(15).fill("step")));
  await app.click("tab Text");
  await typeAtTheEnd(app, "crahs");
  await app.alerts(/line 21\b/i);
  const [line, sheet] = [await app.find(".faulty").boundingBox(), await app.find(".sheet").boundingBox()];
  assert.ok(line.y >= sheet.y && line.y + line.height <= sheet.y + sheet.height + 2, JSON.stringify({ line, sheet }));
});
