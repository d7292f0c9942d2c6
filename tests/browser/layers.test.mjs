// One layer at a time: inside a process, each instance as one box, and logs that nothing clips.
import assert from "node:assert/strict";
import axe from "axe-core";
import { pageTest } from "./app.mjs";
import { cutOff, scrolling, smallTexts } from "./measure.mjs";
import { lessons, manyInstances, requests } from "./product.mjs";

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const DEEPEST = "algorithm logged-total-order\nbroadcast p1 a\nbroadcast p1 b\nfinish 1\nsay Inside\npanels layers instances\nshow p1\n";
const layered = () => lessons().filter(({ name }) => /^(08|09|10)/.test(name));

/** Runs in the page: what covers something else among the boxes, the numbers and the words as they are really set. */
function covered() {
  const ink = (element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return (element.matches(".words > *") ? range : element).getBoundingClientRect();
  };
  const all = [...document.querySelectorAll("#layers :is(.module-box, .number, .words > *)")];
  const shared = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
  const pairs = all.flatMap((one, index) => all.slice(0, index).map((other) => [one, other]));
  const clashes = pairs.filter(([one, other]) => !one.parentElement.matches(".words") || one.parentElement !== other.parentElement);
  return clashes.filter((pair) => shared(ink(pair[0]), ink(pair[1])) > 2).map((pair) => pair.map((it) => it.textContent).join(" on "));
}

pageTest("no caption of the lessons on total order clips a log or a box, or has small type", async (app) => {
  for (const { name, text } of layered()) {
    await app.open(text, "&scene=1&caption=1&present");
    await app.followLesson(text, async () => {
      await app.drawn();
      const place = `${name}: ${await app.find("[data-caption]").textContent()}`;
      assert.deepEqual(await app.page.evaluate(cutOff, ".stores, .stores .sideways, .records"), [], place);
      assert.deepEqual(await app.page.evaluate(covered), [], place);
      for (const picture of ["#layers", "#instances svg"]) {
        if (await app.find(picture).count()) assert.deepEqual(await app.page.evaluate(smallTexts, [picture, 17.5]), [], place);
      }
    });
  }
});

pageTest("a lecture shows every entry of a few instances beside the disk, and the latest of many", async (app) => {
  await app.open("algorithm logged-total-order\nbroadcast p1 a\nrun\ncrash p3\nbroadcast p2 b\nrun\n", "&present");
  await app.counts('[data-log="p3"] [data-entry]:visible', 1);
  assert.deepEqual(await app.page.evaluate(cutOff, ".stores, .stores .sideways"), []);
  await app.open(manyInstances(30), "&present");
  assert.deepEqual(await app.page.evaluate(cutOff, ".stores, .stores .sideways"), []);
});

pageTest("the layers take the stage's place in a lecture, also after a reload, and a key swaps them", async (app) => {
  await app.open(DEEPEST, "&present");
  await app.reload();
  await app.counts("[data-process]:visible", 0);
  await app.says('[data-inside="p1"] [data-event="5"]', "Decide {a}");
  await app.says("#instances", "instance 2");
  assert.deepEqual(await app.page.evaluate(covered), []);
  await app.showsEndOf(DEEPEST);
  await app.press("y");
  await app.counts("[data-process]:visible", 3);
  await app.counts("#layers", 0);
});

pageTest("one click shows one layer's messages, and changes no run", async (app) => {
  const run = requests("total-order");
  await app.open(run);
  await app.click("tab Layers", "messages-of c");
  await app.counts('[data-message]:visible:has-text("DATA")', 0);
  await app.counts("[data-message]:visible", 6);
  await app.click("messages-of none");
  await app.counts("[data-message]:visible", 0);
  await app.showsEndOf(run);
  await app.click("all-messages");
  assert.ok((await app.find('[data-message]:visible:has-text("DATA")').count()) > 0);
});

pageTest("events take their turns in order, and then all is still", { reducedMotion: "no-preference" }, async (app) => {
  await app.open("algorithm total-order\nsay One\npanels layers\nbroadcast p1 a\nsay Two\n", "&caption=1&present");
  await app.press("PageDown");
  await app.counts("[data-event]", 7);
  const delays = await app.find("[data-event]").evaluateAll((all) => all.map((it) => parseFloat(getComputedStyle(it).animationDelay)));
  assert.ok(delays.slice(1).every((delay, index) => delay > delays[index]), delays.join());
  const changes = await app.find("[data-lit] > div").evaluateAll((all) => all.map((it) => parseFloat(getComputedStyle(it).animationDelay)));
  assert.ok(changes.length >= 3 && changes.every((delay) => delay > delays[0]), "no box changes before an event has reached it");
  await app.page.waitForFunction(() => document.getAnimations().length === 0);
});

for (const [name, options] of Object.entries({ light: {}, dark: { colorScheme: "dark" }, "a phone": PHONE })) {
  pageTest(`the layers and the instances pass axe and fit: ${name}`, options, async (app) => {
    await app.open(DEEPEST);
    await app.page.evaluate(axe.source);
    await app.says(".events", "luc.1 to lutob: Decide {a}");
    for (const key of ["j", "p", "t"]) {
      await app.drawn();
      const found = await app.page.evaluate(() => window.axe.run().then((all) => all.violations));
      assert.deepEqual(found.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`), [], `before ${key}`);
      assert.deepEqual(await app.page.evaluate(covered), []);
      assert.ok(!(await app.page.evaluate(scrolling)).includes("the page scrolls sideways"));
      await app.press(key);
    }
  });
}
