// Opens the page, and times an input from inside it. An input that changes nothing is an error, never a fast time.
import { VIEWPORT } from "./settings.mjs";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {{ browser: import("playwright-core").Browser, url: string }} Site
 * @typedef {{ ready?: number, longest: number, downloads: number, wasm?: WebAssembly.Memory }} Probe
 * @typedef {object} Gesture a click on `on`, or with `value` an entry in it, or else going to `fragment`
 * @property {string} [on]
 * @property {string} [value]
 * @property {string} [fragment]
 * @property {string} [changes] what must read differently, or appear, before it is done; the step count if omitted
 * @property {boolean} [downloads] it is done when it has handed the browser a file instead
 */

export const PICTURE = "[data-process]";
export const button = (/** @type {string} */ name) => `[data-action="${name}"]`;
/** @returns {Gesture} */
export const press = (/** @type {string} */ name, changes = ".count") => ({ on: button(name), changes });
/** @returns {Gesture} */
export const seek = (/** @type {number} */ step) => ({ on: "#scrubber", value: String(step) });

/** Runs in the page before its own code. @param {string} picture an element of the first real picture */
export function installProbe(picture) {
  /** @type {Probe} */
  const probe = { longest: 0, downloads: 0 };
  Object.assign(window, { probe });
  const look = () => {
    const isDrawn = document.querySelector(picture)?.getBoundingClientRect().width;
    if (isDrawn && !document.querySelector("[aria-busy=true]")) probe.ready = performance.now();
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
  new PerformanceObserver((tasks) => {
    probe.longest = Math.max(probe.longest, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
  HTMLAnchorElement.prototype.click = () => void probe.downloads++;
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (source, imports) => {
    const made = await instantiate(source, imports);
    probe.wasm = /** @type {WebAssembly.Memory} */ (made.instance.exports.memory);
    return made;
  };
}

/** Milliseconds from the start of navigation to the first picture of the whole run. @param {Page} page */
export async function firstPicture(page) {
  const ready = await page.waitForFunction("probe.ready", null, { polling: 100, timeout: 120_000 });
  return Number(await ready.jsonValue());
}

/**
 * Lends out a fresh tab, with no cache and no storage. It shows a move at once, so no time includes a message's travel.
 * @template T
 * @param {Site} site @param {string} fragment @param {(page: Page) => Promise<T>} use
 */
export async function withTab(site, fragment, use) {
  const page = await site.browser.newPage({ viewport: VIEWPORT, reducedMotion: "reduce" });
  /** @type {Error[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  try {
    await page.addInitScript(installProbe, PICTURE);
    await page.goto(site.url + fragment);
    await firstPicture(page);
    const result = await use(page);
    if (errors.length > 0) throw errors[0];
    return result;
  } finally {
    await page.close();
  }
}

/**
 * Makes the gesture at the start of a frame, and stops the clock once the frame that shows its result has been
 * styled, laid out and painted. What fits into one frame therefore waits for no display.
 * @param {Page} page @param {Gesture} gesture
 * @returns {Promise<{ ms: number, refusal?: string }>} a refusal is an error that the page showed instead
 */
export const attempt = (page, gesture) =>
  page.evaluate(async ({ on, value, fragment, changes = ".count", downloads }) => {
    const probe = /** @type {Probe} */ (Reflect.get(window, "probe"));
    const frame = () => new Promise(requestAnimationFrame);
    const painted = () =>
      new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = resolve;
        port2.postMessage(null);
      });
    const text = (/** @type {string} */ selector) => document.querySelector(selector)?.textContent ?? undefined;
    const read = () => (downloads ? probe.downloads : text(changes));
    const [before, complaint] = [read(), text("[role=alert]")];
    const refusal = () => (text("[role=alert]") === complaint ? undefined : text("[role=alert]"));
    let hasChanged = false;
    const isDone = () => {
      hasChanged ||= read() !== before;
      return refusal() || (hasChanged && read() !== undefined && !document.querySelector("[aria-busy=true]"));
    };
    const target = /** @type {HTMLInputElement} */ (document.querySelector(on ?? "body"));
    if (!target) throw new Error(`the page has no ${on}`);

    await frame();
    const start = performance.now();
    if (fragment !== undefined) {
      // Setting `location.hash` does nothing if the page has not yet replaced that very address.
      history.replaceState(null, "", fragment);
      dispatchEvent(new HashChangeEvent("hashchange", { newURL: location.href }));
    } else if (value === undefined) target.click();
    else {
      target.value = value;
      target.dispatchEvent(new Event(target.matches("select") ? "change" : "input", { bubbles: true }));
    }
    // The page renders in a microtask, which the gesture has queued ahead of this one.
    await Promise.resolve();
    while (!isDone()) {
      if (performance.now() - start > 20_000) throw new Error(`${on ?? "the link"} did not change ${changes}`);
      await frame();
    }
    await painted();
    return { ms: performance.now() - start, refusal: refusal() };
  }, gesture);

/** Milliseconds for a gesture that must succeed. @param {Page} page @param {Gesture} gesture */
export async function time(page, gesture) {
  const { ms, refusal } = await attempt(page, gesture);
  if (refusal) throw new Error(`${gesture.on ?? "the link"}: ${refusal}`);
  return ms;
}

/** Untimed, and also if the tab is under More. @param {Page} page @param {string} name */
export const openTab = (page, name) => page.dispatchEvent(`${button("tab")}[data-target="${name}"]`, "click");

/** @param {Page} page */
export const stepShown = async (page) => Number(await page.getAttribute("[data-step]", "data-step"));

/** Untimed, and no error if it is there already. @param {Page} page @param {number} step */
export async function goTo(page, step) {
  if ((await stepShown(page)) !== step) await time(page, seek(step));
}

/** Long enough for the page to bring its address and storage up to date. @param {Page} page */
export const rest = (page) => page.waitForTimeout(250);

/** The longest task since this was last asked, or 0 if none took 50 ms. @param {Page} page */
export async function longestTask(page) {
  await rest(page);
  return Number(await page.evaluate("new Promise((done) => setTimeout(() => (done(probe.longest), probe.longest = 0), 20))"));
}

/** Chromium's own counters. Times are in seconds. @param {Page} page */
export async function meter(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
  };
}

/**
 * What Chromium records while some work is done. Times are in microseconds.
 * @typedef {{ name: string, ph: string, pid: number, tid: number, ts: number, dur?: number, tdur?: number, args: any }} TraceEvent
 * @param {Site} site @param {Page} page @param {string[]} categories @param {() => Promise<unknown>} work
 */
export async function trace({ browser }, page, categories, work) {
  await browser.startTracing(page, { categories });
  await work();
  /** @type {TraceEvent[]} */
  const events = JSON.parse(String(await browser.stopTracing())).traceEvents;
  return events.sort((a, b) => a.ts - b.ts);
}
