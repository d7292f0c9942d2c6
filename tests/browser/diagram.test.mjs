// The space-time diagram in motion, and the choices for a figure.
import assert from "node:assert/strict";
import { pageTest } from "./app.mjs";
import { requests, roundtable } from "./product.mjs";

/** Runs in the page: delivers a wave, and notes what the diagram shows in each frame until all is still. */
function film() {
  const seen = (selector) => [...document.querySelectorAll(`#diagram ${selector}`)].filter((it) => it.checkVisibility({ opacityProperty: true }));
  const look = () => ({
    reach: seen(".travelling path")[0]?.getBoundingClientRect().width,
    texts: seen("text").map((text) => text.textContent),
  });
  const frames = [];
  document.querySelector('[data-action="wave"]').click();
  return new Promise((resolve) => {
    const note = () => {
      frames.push(look());
      const isOver = frames.some(({ reach }) => reach) && !frames.at(-1).reach && document.getAnimations().every(({ playState }) => playState === "finished");
      if (isOver || frames.length > 1200) resolve(frames);
      else requestAnimationFrame(note);
    };
    requestAnimationFrame(note);
  });
}

pageTest("an arrow grows to its recipient, and the reply's label comes only after the arrival", { reducedMotion: "no-preference" }, async (app) => {
  await app.open("algorithm leader-driven\npropose p1 4\n");
  await app.click("tab Diagram");
  await app.says("#diagram", /READ/);
  const frames = await app.page.evaluate(film);
  const travelling = frames.filter(({ reach }) => reach);
  assert.ok(travelling.at(-1).reach > travelling[0].reach);
  const isAnswered = ({ texts }) => texts.includes("STATE ⊥");
  const arrival = frames[frames.indexOf(travelling.at(-1)) + 1];
  assert.deepEqual([travelling.some(isAnswered), isAnswered(arrival), isAnswered(frames.at(-1))], [false, false, true]);
});

pageTest("a figure with every choice is the command's, also after a reload, and a bad choice is named", async (app) => {
  const run = requests("total-order", 3, "run");
  await app.open(run);
  await app.click("open-share");
  await app.field("figure-width").fill("wide");
  await app.alerts(/width is a number of centimetres/);
  assert.ok(await app.button("diagram-tikz").isDisabled());
  for (const [name, text] of [["width", "9.5"], ["from", "4"], ["to", "30"]]) await app.field(`figure-${name}`).fill(text);
  await app.choose("figure-layer", "rb");
  for (const label of [/Monochrome/, /Question/]) await app.page.getByLabel(label).check();
  await app.reload();
  await app.says(".preview", /broadcasts|in flight|delivers/);
  const options = ["--width", "9.5", "--from", "4", "--step", "30", "--layer", "rb", "--monochrome", "--question"];
  for (const [action, output] of [["diagram-tikz", "--tikz"], ["diagram-svg", "--svg"], ["stage-svg", "--stage"]]) {
    const { name, bytes } = await app.download(action);
    assert.match(name, /^question-/);
    assert.equal(bytes.toString(), roundtable(["export", "-", output, "-", ...options], run).stdout);
  }
});
