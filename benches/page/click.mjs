// A real mouse click on Step, followed through Chromium's trace to the pixels of two frames: the one in which the
// message sets off, and the one in which it has arrived.
import { link, opening } from "./inputs.mjs";
import { figure, judged, median, table } from "./report.mjs";
import { stepGoal } from "./settings.mjs";
import { button, stepShown, trace, withTab } from "./tab.mjs";

/** @typedef {import("./tab.mjs").TraceEvent} TraceEvent */

const ALGORITHMS = ["flooding", "leader-driven", "total-order", "logged-total-order"];
const CATEGORIES = ["devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame"];
/** The shortest of these runs has this many steps left. */
const CLICKS = 9;
/** No message arrives sooner. */
const TRAVEL_US = 400_000;

const end = (/** @type {TraceEvent} */ event) => event.ts + (event.dur ?? 0);
/** Milliseconds on a processor, so that waiting for one does not count. @param {TraceEvent[]} events */
const spent = (events) => events.reduce((sum, event) => sum + (event.tdur ?? event.dur ?? 0), 0) / 1000;

/** The work from a click or a timer to the end of rasterising the first frame painted after it. @param {TraceEvent[]} all @param {TraceEvent} click */
function follow(all, click) {
  const events = all.filter((event) => event.pid === click.pid && end(event) >= click.ts);
  const next = (/** @type {string} */ name, /** @type {number} */ from) => {
    const found = events.find((event) => event.name === name && event.ts >= from);
    if (!found) throw new Error(`the trace has no ${name} after a click`);
    return found;
  };
  const commit = next("Commit", next("Paint", end(click)).ts);
  const rastered = events.find(({ name, ts }) => name === "ActivateLayerTree" && ts >= commit.ts) ?? commit;
  const onMain = (/** @type {string[]} */ ...names) =>
    spent(events.filter((event) => event.tid === click.tid && event.ts <= commit.ts && names.includes(event.name)));
  const raster = spent(events.filter(({ name, ts }) => name === "RasterTask" && ts >= commit.ts && ts <= rastered.ts));
  const [main, layout] = [onMain("RunTask"), onMain("UpdateLayoutTree", "Layout")];
  return { layout, main, raster, total: main + raster };
}

/** @param {import("./tab.mjs").Site} site @param {string} algorithm @param {number} processes */
async function row(site, algorithm, processes) {
  const input = opening(algorithm, processes);
  const events = await withTab(site, link(input.text), (page) =>
    trace(site, page, CATEGORIES, async () => {
      await page.emulateMedia({ reducedMotion: "no-preference" });
      await page.hover(button("step"));
      for (let count = 0; count < CLICKS; count++) {
        await page.mouse.down();
        await page.mouse.up();
        await page.waitForTimeout(1100);
      }
      if ((await stepShown(page)) !== input.steps + CLICKS) throw new Error(`a click made no step in ${input.name}`);
    }),
  );
  const clicks = events.filter((event) => event.name === "EventDispatch" && event.args.data.type === "click");
  const timers = events.filter((event) => event.name === "TimerFire" && event.tid === clicks[0].tid);
  // Of the timers that follow the saving, the one that lets the message arrive does the most work.
  const arrivals = clicks.flatMap((click, index) => {
    const late = timers.filter(({ ts }) => ts > click.ts + TRAVEL_US && ts < (clicks[index + 1]?.ts ?? Infinity));
    return late.sort((one, other) => spent([other]) - spent([one])).slice(0, 1);
  });
  const [departures, works] = [clicks, arrivals].map((starts) => starts.map((start) => follow(events, start)));
  const middle = (/** @type {keyof typeof works[0]} */ part) => median(works.map((work) => work[part]));
  return [
    `${algorithm}, ${processes} processes`,
    ...[median(departures.map((work) => work.total)), middle("main"), middle("layout"), middle("raster"), Math.max(...works.map((work) => work.total))].map((ms) => figure(ms, "ms")),
    ...judged(middle("total"), stepGoal(processes), "ms"),
  ];
}

/** @param {import("./tab.mjs").Site} site */
export async function click(site) {
  const rows = [];
  for (const processes of [3, 5, 12]) {
    for (const algorithm of ALGORITHMS) rows.push(await row(site, algorithm, processes));
  }
  table(["Click to painted frame", "Setting off", "Arrival: main thread", "of it, style and layout", "Raster", "Slowest", "Median"], rows);
}
