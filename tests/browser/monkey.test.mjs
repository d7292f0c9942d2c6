// 5,000 random clicks and keys cause no panic and no error, and leave runs that the command replays.
// ROUNDTABLE_SEED picks another monkey.
import assert from "node:assert/strict";
import { eventually, pageTest } from "./app.mjs";
import { romp } from "./monkey.mjs";
import { ALGORITHMS, OTHER_FAMILIES, filesIn, fragmentOf, nativeOutcome, readOutcome, requests, scenarioIn } from "./product.mjs";

const SEED = Number(process.env.ROUNDTABLE_SEED ?? 1);
const EXERCISES = filesIn("static/exercises");
const [BATCHES, MOVES] = [40, 125];
/** Batches start on each of these in turn, so that no monkey misses one. */
const PANELS = ["tab Text", "open-compare", "open-lessons", "open-search", "tab What if", "open-compare", "present", "open-marking", "costs"];

/** Runs in the page: leaves any mode, and goes to the end of the last scene with the link on show. */
async function comeToRest() {
  const settle = () => new Promise((resolve) => setTimeout(resolve));
  const press = (key) => settle(document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
  const click = (selector) => settle([...document.querySelectorAll(selector)].at(-1)?.click());
  for (let layers = 0; layers < 4; layers++) await press("Escape");
  await click('[data-action="tab"][data-target="Branches"]');
  await click('[data-action="scene"]');
  await press("End");
  await click('[data-action="open-share"]');
}

pageTest(`monkey ${SEED} breaks nothing, and its runs replay in the command`, { acceptDownloads: false }, async (app, t) => {
  const [used, reached] = [new Set(), new Set()];
  await app.allowClipboard();
  await app.visit();
  for (let batch = 0; batch < BATCHES; batch++) {
    const other = OTHER_FAMILIES[(batch % (ALGORITHMS.length + OTHER_FAMILIES.length)) - ALGORITHMS.length];
    const exercise = batch % 8 === 7 ? EXERCISES[(SEED + batch) % EXERCISES.length].text : undefined;
    await app.paste(fragmentOf(exercise ?? other ?? requests(ALGORITHMS[batch % ALGORITHMS.length], 2 + (batch % 5))));
    await app.drawn();
    await app.click(PANELS[batch % PANELS.length]);
    const counts = await app.page.evaluate(romp, { seed: SEED * BATCHES + batch, count: MOVES });
    Object.keys(counts).forEach((kind) => used.add(kind));
    const [cause, text] = [await app.find("#rescue-cause").textContent(), await app.find("#rescue-text").inputValue()];
    assert.ok(!cause, `batch ${batch}: ${cause}\n${text}`);

    // A search or a fetch may still land, so the link and the outcome are read until they are of one moment.
    const outcome = await eventually(async () => {
      await app.page.evaluate(comeToRest);
      const scenario = scenarioIn(await app.field("link").inputValue());
      const expected = nativeOutcome(scenario);
      assert.deepEqual({ scenario, ...(await app.page.evaluate(readOutcome)) }, { scenario, ...expected });
      return expected;
    });
    Object.values({ ...outcome.properties, ...outcome.assumptions }).forEach((status) => reached.add(status));
    if (batch % 10 === 9) await app.reload();
  }
  t.diagnostic(`${used.size} kinds of control`);
  const wanted = ["message", "drop", "crash", "recover", "suspect", "broadcast", "algorithm", "over", "using", "scenario", "compare", "present", "open-lesson", "search", "verify", "roster"];
  assert.deepEqual(wanted.filter((kind) => !used.has(kind)), [], "the monkey never used these");
  assert.ok(reached.has("violated") && reached.has("broken"), "its runs were all harmless");
});
