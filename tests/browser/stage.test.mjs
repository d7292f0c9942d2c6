// The stage's chips: which are in the picture, and which of them move.
import assert from "node:assert/strict";
import { pageTest } from "./app.mjs";
import { collisions } from "./measure.mjs";

const FLOODING = "algorithm flooding\npropose p1 4\npropose p2 7\npropose p3 9\n";
const MOTION = { reducedMotion: "no-preference" };

/** From now on, notes each chip that starts an animation, with what it reads and how large. */
const watchChips = (app) =>
  app.page.evaluate(() => {
    const started = (window.started = []);
    addEventListener("animationstart", ({ animationName, target }) => {
      const chip = target.matches(".chip") && target.querySelector("[data-message]");
      if (chip) started.push([`${animationName} ${chip.dataset.from} ${chip.dataset.to} ${chip.textContent}`, parseFloat(getComputedStyle(chip).fontSize)]);
    });
  });
const started = async (app, count) => {
  await app.page.waitForFunction((count) => window.started.length >= count, count);
  await app.page.waitForFunction(() => document.getAnimations().every((it) => it.playState === "finished"));
  return app.page.evaluate(() => window.started);
};

pageTest("only the chip that is delivered and its replies move, and the others stay where they lay", MOTION, async (app) => {
  await app.open(`${FLOODING}deliver p2 p1\n`);
  const place = () => app.message("p3", "p2").boundingBox();
  const before = await place();
  await watchChips(app);
  await app.message("p3", "p1").dispatchEvent("click");
  const names = (await started(app, 3)).map(([name]) => name);
  assert.equal(names.shift(), "travel p3 p1 {9}");
  assert.deepEqual(names.sort(), ["leave p1 p2 DECIDED 4", "leave p1 p3 DECIDED 4"]);
  assert.deepEqual(await place(), before);
});

pageTest("a chip that lay beneath others travels with its label, and a dropped one is seen to be lost", MOTION, async (app) => {
  await app.open("algorithm total-order\nprocesses 5\nbroadcast p1 a\nbroadcast p1 b\nbroadcast p1 c\n");
  await watchChips(app);
  await app.find(".under [data-message]").first().dispatchEvent("click");
  const [[name, size]] = await started(app, 1);
  assert.match(name, /^travel p1 /);
  assert.ok(size >= 14);
  await app.open(FLOODING);
  await watchChips(app);
  await app.find('.chip [data-action="drop"]').first().dispatchEvent("click");
  assert.equal((await started(app, 1))[0][0], "lose p1 p2 {4}");
});

pageTest("a round is seen to close, and an instance to decide", MOTION, async (app) => {
  const ordering = "algorithm total-order\nbroadcast p1 a\nbroadcast p2 b\n";
  for (const [scenario, news] of [[FLOODING, /^round 1 closed/], [ordering, /^instance 1 decides/]]) {
    await app.open(scenario);
    await app.page.evaluate(() =>
      addEventListener("animationstart", ({ animationName, target }) => {
        if (animationName === "closing") window.news = [target.textContent, getComputedStyle(target).opacity];
      }),
    );
    await app.click("wave");
    const [text, opacity] = await (await app.page.waitForFunction(() => window.news)).jsonValue();
    assert.match(text, news);
    assert.equal(opacity, "1");
  }
});

pageTest("the messages of another layer are hidden, and keep their handles", async (app) => {
  await app.open("algorithm total-order\nbroadcast p1 a\nsay Look.\nlayer consensus\n", "&scene=1&caption=1");
  await app.counts("[data-message]", 6);
  assert.deepEqual(await app.find("[data-message]:visible").allTextContents(), ["#1 {{a}}", "#1 {{a}}"]);
  assert.deepEqual(await app.page.evaluate(collisions), []);
});
