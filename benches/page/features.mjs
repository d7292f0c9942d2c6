// Every feature of the page, on a small, a crowded and a long run.
import { dice, featureInputs, link, questions } from "./inputs.mjs";
import { judged, median, sample, table, taskFigure } from "./report.mjs";
import { FRAME_MS, INSTANT_MS, PATIENCE_MS, SEARCH_MS, stepGoal } from "./settings.mjs";
import { attempt, button, firstPicture, goTo, longestTask, meter, openTab, press, seek, stepShown, time, withTab } from "./tab.mjs";

/**
 * @typedef {import("./tab.mjs").Page} Page
 * @typedef {import("./tab.mjs").Site} Site
 * @typedef {ReturnType<typeof featureInputs>[0]} Input
 * @typedef {(index: number) => Promise<{ ms: number, refusal?: string }>} Take
 */

const [MANY, FEW] = [9, 3];
const [EDITOR, LISTING] = ["[name=scenario]", "[data-editor]"];
const EXPORTS = [
  ["diagram-svg", "the diagram as SVG"],
  ["diagram-tikz", "the diagram as TikZ"],
  ["diagram-png", "the diagram as PNG"],
  ["stage-png", "the stage as PNG"],
];

/** @param {Page} page @param {string} name @param {number} goal @param {number} count @param {Take} take */
async function row(page, name, goal, count, take) {
  const takes = await sample(count, take);
  const longest = await longestTask(page);
  const [took, bound, result] = judged(median(takes.map(({ ms }) => ms)), goal, "ms");
  return [name, taskFigure(longest), took, bound, takes.some(({ refusal }) => refusal) ? "refused" : result];
}

/** @param {Page} page @param {Input} input */
async function moving(page, { steps, processes }) {
  const roll = dice("moving");
  const somewhere = async () => {
    const [here, there] = [await stepShown(page), 1 + roll(steps - 3)];
    return attempt(page, seek(there < here ? there : there + 1));
  };
  const fromSomewhere = (/** @type {string} */ name) => () => somewhere().then(() => attempt(page, press(name)));
  const play = async () => {
    await goTo(page, steps >> 2);
    await page.emulateMedia({ reducedMotion: "no-preference" });
    const read = await meter(page);
    const before = await read();
    await time(page, press("play", button("play")));
    await page.waitForTimeout(900);
    const ms = 1000 * ((await read()).TaskDuration - before.TaskDuration);
    await time(page, press("play", button("play")));
    await page.emulateMedia({ reducedMotion: "reduce" });
    return { ms };
  };
  return [
    await row(page, "Step", stepGoal(processes), MANY, fromSomewhere("step")),
    await row(page, "Back", stepGoal(processes), MANY, fromSomewhere("back")),
    await row(page, "Seek", 3 * FRAME_MS, MANY, somewhere),
    await row(page, "Round", 3 * FRAME_MS, MANY, fromSomewhere("round")),
    await row(page, "Play: a step and its animation", INSTANT_MS, FEW, play),
  ];
}

/** @param {Page} page @param {Input} input */
async function changing(page, { text, steps, algorithm, other }) {
  const roll = dice("changing");
  // By way of step 0, since a changed run can be just as long as the input.
  const reopen = () => goTo(page, 0).then(() => time(page, { fragment: link(text) }));
  /** Times a change, and goes back to the input. @param {import("./tab.mjs").Gesture} gesture */
  const andReturn = (gesture) => attempt(page, gesture).finally(reopen);
  /** @type {Take} */
  const branch = async () => {
    await goTo(page, (steps >> 2) + roll(steps >> 1));
    return andReturn(press("slow"));
  };
  /** @type {Take} */
  const compare = async () => {
    await page.dispatchEvent(button("open-compare"), "click");
    const took = await attempt(page, { on: `${button("compare")}[data-target="${other}"]`, changes: ".echo" });
    if (!took.refusal) await time(page, press("close-compare", ".tabs"));
    return took;
  };
  // More steps at the very start, so that nothing already played can be kept.
  const lengthened = (/** @type {number} */ index, from = text) => from.replace(/order random \d+\n/, `$&${"slow p1\nrelease p1\n".repeat(index + 1)}`);

  await reopen();
  const rows = [
    await row(page, "Branch, by a fault in the past", INSTANT_MS, FEW, branch),
    await row(page, `What if it were ${other}`, PATIENCE_MS, FEW, () => andReturn({ on: "[name=algorithm]", value: other, changes: ".costs" })),
    await row(page, `Compare ${algorithm} with it`, PATIENCE_MS, FEW, compare),
    await row(page, "Open a link in the same tab", PATIENCE_MS, FEW, (index) => andReturn({ fragment: link(lengthened(index)) })),
  ];
  await openTab(page, "Text");
  const shown = await page.inputValue(EDITOR);
  /** @type {Take} */
  const key = (index) => attempt(page, { on: EDITOR, value: `${shown}${"\n#".repeat(index + 1)}`, changes: ".numbers" });
  rows.push(
    await row(page, "Edit: a key", 3 * FRAME_MS, FEW, key),
    await row(page, "Edit: an early line, to the new run", PATIENCE_MS, FEW, (index) => andReturn({ on: EDITOR, value: lengthened(FEW + index, shown) })),
  );
  await page.click(button("edit"));
  const book = await page.inputValue(LISTING);
  /** @type {Take} */
  const mistype = (index) => attempt(page, { on: LISTING, value: `${book}${"?".repeat(index + 1)}`, changes: ".coloured" });
  /** @type {Take} */
  const recode = (index) => attempt(page, { on: LISTING, value: book.replace(/^Algorithm.*/, `$& ${index}`), changes: "[name=algorithm]" });
  rows.push(
    await row(page, "Edit a listing: a key", 3 * FRAME_MS, FEW, mistype),
    await row(page, "Edit a listing, to the new run", PATIENCE_MS, FEW, recode),
  );
  await reopen();
  return rows;
}

/** @param {Page} page */
async function sharing(page) {
  const share = async () => {
    await openTab(page, "Branches");
    return attempt(page, press("open-share", button("copy-link")));
  };
  const rows = [await row(page, "Make a link", INSTANT_MS, FEW, share)];
  for (const [action, name] of EXPORTS) {
    const save = async () => {
      const took = await attempt(page, { on: button(action), downloads: true });
      if (took.refusal) await page.click(button("dismiss"));
      return took;
    };
    rows.push(await row(page, `Export ${name}`, PATIENCE_MS, FEW, save));
  }
  return rows;
}

/** @param {Page} page @param {{ property: string, crashes: number, suspicions: number }} question */
export async function ask(page, { property, crashes, suspicions }) {
  await page.click(button("open-search"));
  // A finished run would be searched from its start.
  if (await page.isVisible("[name=from]")) await page.selectOption("[name=from]", `step ${await stepShown(page)}`);
  await page.selectOption("[name=property]", property);
  await page.fill("[name=crashes]", String(crashes));
  await page.fill("[name=false-suspicions]", String(suspicions));
  return time(page, press("search", "[data-verdict]"));
}

/** @param {Site} site */
export async function features(site) {
  for (const input of featureInputs()) {
    const loads = await sample(FEW, () => withTab(site, link(input.text), firstPicture));
    const rows = await withTab(site, link(input.text), async (page) => [
      await row(page, "Load, from its link in a new tab", PATIENCE_MS, FEW, async (index) => ({ ms: loads[index] })),
      ...(await moving(page, input)),
      ...(await changing(page, input)),
      ...(await sharing(page)),
    ]);
    table([`Page: ${input.name}`, "Longest task", "Time"], rows);
  }
}

/** @param {Site} site */
export async function search(site) {
  const rows = [];
  for (const question of questions()) {
    const answers = await sample(FEW, () =>
      withTab(site, link(question.text), async (page) => ({
        ms: await ask(page, question),
        verdict: await page.getAttribute("[data-verdict]", "data-verdict"),
      })),
    );
    rows.push([question.name, String(answers[0].verdict), ...judged(median(answers.map(({ ms }) => ms)), SEARCH_MS, "ms")]);
  }
  table(["Page: search, with the start of its worker", "Verdict", "Time"], rows);
}
