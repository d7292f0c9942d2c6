// What a long run costs the page, what a run at the limits does, and what an hour of use leaves behind.
import { ask } from "./features.mjs";
import { dice, link, longRun, opening, padded } from "./inputs.mjs";
import { figure, judged, median, sample, table, taskFigure, verdict } from "./report.mjs";
import { FRAME_MS, INSTANT_MS } from "./settings.mjs";
import { button, firstPicture, goTo, longestTask, meter, openTab, press, rest, seek, stepShown, time, trace, withTab } from "./tab.mjs";

/**
 * @typedef {import("./tab.mjs").Page} Page
 * @typedef {import("./tab.mjs").Site} Site
 */

const ALGORITHMS = ["total-order", "logged-total-order"];
const [SHORT, LONG, MOST_STEPS, MOST_BYTES] = [200, 20_000, 200_000, 2 ** 20];
const [MOST_GROWTH, MOST_MB, MOST_LEAKED_MB] = [1.5, 200, 1];

/** After collecting garbage. `footprint` is the whole process, as Chromium's task manager shows it. @param {Site} site @param {Page} page */
async function memory(site, page) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize, embedderHeapUsedSize } = await session.send("Runtime.getHeapUsage");
  const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
  const events = await trace(site, page, ["disabled-by-default-memory-infra", "blink.user_timing"], async () => {
    await page.evaluate(() => void performance.mark("this tab"));
    await session.send("Tracing.requestMemoryDump", { levelOfDetail: "light" });
  });
  const pid = events.find((event) => event.name === "this tab")?.pid;
  const totals = events.find((event) => event.pid === pid && event.args?.dumps?.process_totals)?.args.dumps.process_totals;
  return {
    footprint: parseInt(totals.private_footprint_bytes, 16) / 1e6,
    wasm: Number(await page.evaluate("probe.wasm.buffer.byteLength")) / 1e6,
    heap: (usedSize + embedderHeapUsedSize) / 1e6,
    nodes,
    listeners: jsEventListeners,
    workers: page.workers().length,
  };
}

/** The slowest of many places to jump to, each timed three times from the start. @param {Page} page @param {number} steps @param {number} places */
async function worstSeek(page, steps, places) {
  const roll = dice("seek");
  const jump = async (/** @type {number} */ step) => {
    const times = await sample(3, () => goTo(page, 0).then(() => time(page, seek(step))));
    return median(times);
  };
  return Math.max(...(await sample(places, (index) => jump(index === 0 ? steps : 1 + roll(steps)))));
}

/** One step of each kind at the end of the run, which is then a step longer. @param {Page} page */
async function stepCosts(page) {
  const read = await meter(page);
  const before = await read();
  const fresh = await time(page, press("step"));
  await rest(page);
  const all = 1000 * ((await read()).TaskDuration - before.TaskDuration);
  const [back, again] = [await time(page, press("back")), await time(page, press("step"))];
  await rest(page);
  return { fresh, all, back, again };
}

/** @param {Site} site */
export async function growth(site) {
  for (const algorithm of ALGORITHMS) {
    const [short, long] = [SHORT, LONG].map((steps) => link(longRun(algorithm, 5, steps).text));
    const rows = await withTab(site, short, (small) =>
      withTab(site, long, async (large) => {
        const pairs = await sample(11, async () => [await stepCosts(small), await stepCosts(large)]);
        const row = (/** @type {string} */ name, /** @type {keyof typeof pairs[0][0]} */ kind) => {
          const [few, many] = [0, 1].map((side) => median(pairs.map((pair) => pair[side][kind])));
          return [name, figure(few, "ms"), figure(many, "ms"), ...judged(many / few, MOST_GROWTH, "×")];
        };
        const seeks = [await worstSeek(small, SHORT, 8), await worstSeek(large, LONG, 24)];
        const sizes = [(await memory(site, small)).footprint, (await memory(site, large)).footprint];
        const beside = (/** @type {string} */ name, /** @type {number[]} */ [few, many], /** @type {number} */ most, /** @type {string} */ unit) =>
          [name, figure(few, unit), figure(many, unit), figure(many / few, "×"), ...verdict(many, most, unit)];
        return [
          row("A new step", "fresh"),
          row("The same, with all main-thread work of the next 250 ms", "all"),
          row("Back", "back"),
          row("A recorded step", "again"),
          beside("Worst seek", seeks, 3 * FRAME_MS, "ms"),
          beside("Memory of the tab's process", sizes, MOST_MB, "MB"),
        ];
      }),
    );
    table([`Growth: ${algorithm}, 5 processes`, `${figure(SHORT)} steps`, `${figure(LONG)} steps`, "Ratio"], rows);
  }
}

/** @param {Site} site */
export async function limits(site) {
  for (const [algorithm, processes] of /** @type {const} */ ([["total-order", 3], ["logged-total-order", 12]])) {
    const input = padded(longRun(algorithm, processes, MOST_STEPS), MOST_BYTES);
    const visit = async (/** @type {Page} */ page) => {
      const step = await stepShown(page);
      if (step !== MOST_STEPS) throw new Error(`${input.name} opened at step ${step}`);
      const [opened, opening] = [await firstPicture(page), await longestTask(page)];
      const seeking = await worstSeek(page, MOST_STEPS, 3);
      const afterwards = await longestTask(page);
      const { footprint } = await memory(site, page);
      await time(page, { on: `${button("tab")}[data-target="Text"]`, changes: ".numbers" });
      return { opened, opening, seeking, afterwards, footprint, editor: await longestTask(page) };
    };
    const visits = await sample(3, () => withTab(site, link(input.text), visit));
    const middle = (/** @type {keyof typeof visits[0]} */ part) => median(visits.map((each) => each[part]));
    const task = (/** @type {number} */ ms) => [taskFigure(ms), ...verdict(ms, 2 * INSTANT_MS, "ms")];
    table(
      [`At the limits: ${input.name}, 1 MiB`, "Measured"],
      [
        ["Opening its link", figure(middle("opened"), "ms")],
        ["Longest task while opening", ...task(middle("opening"))],
        ["Worst seek", ...judged(middle("seeking"), INSTANT_MS, "ms")],
        ["Longest task while seeking and saving", ...task(middle("afterwards"))],
        ["Longest task on showing the text", ...task(middle("editor"))],
        ["Memory of the tab's process", figure(middle("footprint"), "MB")],
      ],
    );
  }
}

/** Two minutes of use: a step a second, a restart each minute, and a search. @param {Page} page */
async function twoMinutes(page) {
  for (let minute = 0; minute < 2; minute++) {
    await page.evaluate(async (step) => {
      for (let second = 0; second < 60; second++) {
        const before = document.querySelector(".count")?.textContent;
        /** @type {HTMLElement} */ (document.querySelector(step)).click();
        await new Promise((resolve) => setTimeout(resolve));
        if (document.querySelector(".count")?.textContent === before) throw new Error("the run ended too soon");
      }
    }, button("step"));
    if (minute === 0) {
      await ask(page, { property: "agreement", crashes: 0, suspicions: 0 });
      await openTab(page, "Rules");
    }
    await time(page, press("restart"));
  }
}

/** @param {Site} site */
export async function leak(site) {
  const [before, after] = await withTab(site, link(opening("flooding-uniform", 5).text), async (page) => {
    const use = async (/** @type {number} */ minutes) => {
      await sample(minutes / 2, () => twoMinutes(page));
      await page.waitForTimeout(1000);
      return memory(site, page);
    };
    return [await use(10), await use(60)];
  });
  /** @param {string} name @param {keyof typeof before} part @param {string} unit @param {number} [most] */
  const row = (name, part, unit, most) => {
    const grown = after[part] - before[part];
    const cells = [name, figure(before[part], unit), figure(after[part], unit), figure(grown, unit)];
    return most === undefined ? cells : [...cells, ...verdict(grown, most, unit)];
  };
  table(
    ["An hour: 3,600 steps, 60 restarts, 30 searches", "Before", "After", "Growth"],
    [
      row("WebAssembly memory", "wasm", "MB", MOST_LEAKED_MB),
      row("JavaScript and DOM heaps", "heap", "MB", MOST_LEAKED_MB),
      row("DOM nodes", "nodes", "", 0),
      row("Event listeners", "listeners", "", 0),
      row("Workers", "workers", "", 0),
      row("The tab's process, with the driver's record of requests", "footprint", "MB"),
    ],
  );
}
