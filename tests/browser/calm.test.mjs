// The first screen is calm, all else is a click away, and a lecture shows no controls.
import assert from "node:assert/strict";
import { eventually, pageTest } from "./app.mjs";
import { ALGORITHMS, captionsOf, challenges, mainLesson, requests } from "./product.mjs";

const CONTROLS = ":is(button, select, input, textarea, summary, a[href]):not([data-process], [data-message]):visible";
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

pageTest("the page starts with at most 20 controls and one verdict", async (app) => {
  await app.visit();
  assert.ok((await app.find(CONTROLS).count()) <= 20, (await app.find(CONTROLS).allTextContents()).join());
  await app.counts(":is([data-property], [data-assumption]):visible", 1);
  await app.counts('[data-action="crash"]:visible', 0);
  await app.click("p2");
  await app.counts('[data-action="crash"]:visible', 1);
  await app.press("Escape");
  await app.counts('[data-action="crash"]:visible', 0);
});

pageTest("every verdict explains itself, and says whose it is", async (app) => {
  for (const algorithm of ALGORITHMS) {
    await app.open(requests(algorithm));
    await app.click("all-verdicts");
    await app.counts(":is([data-property], [data-assumption]):not(:visible)", 0);
    for (const row of await app.find("[data-property], [data-assumption]").allInnerTexts()) {
      assert.match(row, /\w+ \w+ \w+.*\. (From the book|Ours, not the book's)\./);
    }
  }
  await app.says('[data-property="durability"]', "Ours");
  await app.says('[data-assumption="majority"]', "From the book");
});

pageTest("a lecture's controls show only while the pointer moves", async (app) => {
  await app.open(mainLesson().text, "&scene=1&caption=1&present");
  await app.counts(CONTROLS, 0);
  await app.page.mouse.move(300, 300);
  await app.counts('[data-action="step"]:visible', 1);
  await app.counts(CONTROLS, 0);
  await app.press("Tab");
  await app.counts('[data-action="step"]:visible', 1);
});

for (const [name, parts] of Object.entries({ "on the page": "", "while presenting": "&present" })) {
  pageTest(`no button of a clicker changes a lesson ${name}`, async (app) => {
    const lesson = requests("total-order", 3, "say One", "wave", "say Two", "wave", "say Three");
    await app.open(lesson, `&caption=1${parts}`);
    await app.press("Enter");
    await app.showsCaption("Two");
    await app.press("Backspace");
    await app.showsCaption("One");
    await app.press("b");
    await app.counts('[data-action="unblank"]', 1);
    const buttons = ["b", ".", ".", "PageDown", "ArrowRight", "ArrowDown", "Enter", "Space", "Space", "F5", "Shift+F5", "Escape"];
    await app.press(...buttons, ...buttons, "PageUp", "ArrowLeft", "ArrowUp", "Escape");
    assert.equal(await app.scenario(), lesson);
  });
}

pageTest("a larger screen shows the diagram beside the rules, and the rules in a lecture", { viewport: { width: 1920, height: 1080 } }, async (app) => {
  for (const parts of ["", "&present"]) {
    await app.open(requests("flooding"), parts);
    await app.counts(":is(#diagram svg, .listing):visible", 2);
  }
});

/** Whether some of each element shows above the footer. */
const isInSight = (app, selector) =>
  eventually(async () => {
    const [{ y, height }, footer] = [await app.find(selector).first().boundingBox(), await app.find("footer").boundingBox()];
    assert.ok(y >= 0 && y + height <= footer.y + 1, `${selector} is at ${y}`);
  });

pageTest("on a phone, what a caption points at comes into view", PHONE, async (app) => {
  const lesson = requests("flooding", 3, "say One", "round", "say Two", "show diagram", "say Three", "show p1", "say Four", "show rules");
  await app.open(lesson, "&caption=1");
  for (const [index, selector] of ["#diagram", '[data-process="p1"]', ".listing"].entries()) {
    await app.tap("next-caption");
    await app.showsCaption(captionsOf(lesson)[index + 1].text);
    await isInSight(app, selector);
  }
});

pageTest("on a phone, a challenge's result comes into view", PHONE, async (app) => {
  await app.open(challenges()[0].text);
  await app.tap("p3");
  await app.page.evaluate(() => scrollTo(0, 500));
  await app.button("suspect", "p2").dispatchEvent("click");
  await isInSight(app, '[data-challenge="failed"]');
});
