// Gives each test a fresh tab, and drives it as a user would.
//
// Nothing here depends on timing: an assertion about the page is retried until it holds. A console error,
// a page error, a panic or a request to another origin fails the test in which it happens.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { launch, serve } from "./harness.mjs";
import { asStored, DIST, captionsOf, fragmentOf, nativeOutcome, pressesToLeave, readOutcome, scenarioIn } from "./product.mjs";

/** How long a test that is going to fail takes to do so. */
const PATIENCE_MS = Number(process.env.ROUNDTABLE_PATIENCE_MS ?? 60_000);

export const DESK = { width: 1280, height: 720 };

// Chromium otherwise draws an address bar for every tab, which doubles the cost of a short test. The flag
// replaces Playwright's own list, so the features that call home are named again.
const UNWANTED = [
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"],
  ...["AimEnabled", "HttpsUpgrades", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"],
];

let browser, site;

before(async () => {
  site = await serve(DIST, "/course/week 5/");
  browser = await launch({ args: [`--disable-features=${UNWANTED}`] });
});
after(() => Promise.all([browser?.close(), site?.close()]));

/** Retries until `check` stops throwing, and gives what it returned. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(15);
    }
  }
}

/** A folder that is removed when the test ends. */
export function scratch(t) {
  const folder = mkdtempSync(path.join(tmpdir(), "roundtable-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/**
 * A test with a tab of its own. `options` are those of a Playwright context, and also `prepare`, a function
 * to run in the page before the app starts, and `expected`, a pattern for the errors that the test provokes.
 */
export function pageTest(name, ...rest) {
  const [body, { prepare, expected, ...options } = {}] = rest.reverse();
  test(name, async (t) => {
    const context = await browser.newContext({ viewport: DESK, reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    if (prepare) await context.addInitScript(prepare);
    const app = new App(await context.newPage(), site.url);
    const faults = [];
    context.on("console", (message) => message.type() === "error" && faults.push(`console: ${message.text()}`));
    context.on("weberror", (error) => faults.push(`page error: ${error.error().stack || error.error()}`));
    context.on("request", (request) => app.isOwn(request.url()) || faults.push(`request: ${request.url()}`));
    try {
      await body(app, t);
      if (!expected) assert.equal(await app.find("#rescue:not([hidden])").count(), 0, "the app panicked");
    } catch (error) {
      faults.forEach((fault) => t.diagnostic(fault));
      if (process.env.ROUNDTABLE_SHOTS) await app.shoot(`failed ${name}`).catch(() => {});
      throw error;
    } finally {
      await context.close();
    }
    assert.deepEqual(faults.filter((fault) => !expected?.test(fault)), []);
  });
}

export class App {
  /** `scope` is where the app is, if that is a frame. `visitors` are other sites that the test itself serves. */
  constructor(page, url, scope = page) {
    Object.assign(this, { page, url, scope, visitors: [] });
  }

  isOwn(address) {
    return /^(data|blob|about):/.test(address) || [this.url, ...this.visitors].some((url) => new URL(url).origin === new URL(address).origin);
  }

  /** Loads the page anew, as in a tab that has not been used before. */
  async visit(fragment = "") {
    if (this.page.url() !== "about:blank") {
      // The app saves its runs on leaving, so they are cleared by a listener that comes after its own.
      await this.page.evaluate(() => addEventListener("pagehide", () => sessionStorage.clear()));
      await this.page.goto("about:blank");
    }
    await this.page.goto(this.url + fragment.replace(/^[^#]*/, "").trim());
    await this.ready();
  }

  open(scenario, parts = "") {
    return this.visit(fragmentOf(scenario) + parts);
  }

  /** Changes the address of the page that is open. */
  paste(fragment) {
    return this.page.evaluate((hash) => void (location.hash = hash), fragment);
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** Waits until the stage is drawn and no change is being played out. */
  ready() {
    return this.scope.waitForFunction(
      () => document.querySelector("[data-process]") && !document.querySelector("[aria-busy=true]"),
    );
  }

  find(selector) {
    return this.scope.locator(selector);
  }

  button(action, target) {
    return this.find(`[data-action="${action}"]${target === undefined ? "" : `[data-target="${target}"]`}`);
  }

  field(name) {
    return this.find(`[name="${name}"]`);
  }

  /** Clicks each of these actions, given as "crash" or "suspect p1", or processes, given as "p1". */
  async click(...names) {
    for (const name of names) await (await this.reach(this.control(name))).click();
  }

  async tap(...names) {
    for (const name of names) await (await this.reach(this.control(name), "tap")).tap();
  }

  control(name) {
    const [, action, target] = name.match(/^(\S+)(?: (.*))?$/);
    return /^p\d+$/.test(name) ? this.find(`[data-process="${name}"]`) : this.button(action, target);
  }

  /** Unfolds what hides a control, with at most one click, and gives the control. */
  async reach(controls, gesture = "click") {
    const visible = controls.filter({ visible: true }).first();
    await controls.first().waitFor({ state: "attached" });
    if (await visible.count()) return visible;
    const opener = await controls.first().evaluate((control) => {
      if (control.closest(".actions[hidden]")) return `[data-process="${control.closest(".actions").querySelector(".who").textContent}"]`;
      if (control.closest(".menu")) return '[data-action="open-more"]';
      if (control.closest(".brief li:not(.news)")) return '[data-action="all-verdicts"]';
      if (control.closest(".app:not(.presenting) .timeline")) return '[data-target="Diagram"]';
    });
    if (opener) await (await this.reach(this.find(opener), gesture))[gesture]();
    else await this.stir();
    return visible;
  }

  /** Moves the pointer, which brings up a lecture's controls. */
  async stir() {
    await this.find(".app").dispatchEvent("pointermove");
  }

  async choose(name, option) {
    await (await this.reach(this.field(name))).selectOption(option);
  }

  message(from, to) {
    return this.find(`[data-message][data-from="${from}"][data-to="${to}"]`);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Steps by whole waves until the page stays where it is. */
  async runOut() {
    for (let before, now = await this.step(); now !== before; [before, now] = [now, await this.step()]) {
      await this.click("wave");
      await this.drawn();
    }
  }

  /** Waits until whatever has been asked for is on screen. */
  async drawn() {
    await this.scope.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    await this.ready();
  }

  async step() {
    return Number(await this.find("[data-step]").getAttribute("data-step"));
  }

  outcome() {
    return this.scope.evaluate(readOutcome);
  }

  /** The link to what is on show. This leaves the Share tab up. */
  async link() {
    await this.click("open-share");
    return this.field("link").inputValue();
  }

  async scenario() {
    return scenarioIn(await this.link());
  }

  /** Clicks, and gives the file that this saves, as `{ name, bytes }`. */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(action)]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** Asserts some of: `step`, `decisions`, `logs`, `down`, and the status of any property or assumption. */
  shows(expected) {
    return eventually(async () => {
      const { processes, properties, assumptions, steps } = await this.outcome();
      const facts = {
        step: steps,
        decisions: processes.map(({ decision }) => decision),
        logs: processes.map(({ log }) => log?.join(" ")),
        down: processes.filter(({ up }) => !up).map(({ id }) => id),
        ...properties,
        ...assumptions,
      };
      assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, facts[key]])), expected);
    });
  }

  showsOutcome(expected) {
    return eventually(async () => assert.deepEqual(await this.outcome(), expected));
  }

  showsStoredOutcome(expected) {
    return eventually(async () => assert.deepEqual(asStored(await this.outcome()), expected));
  }

  /** Asserts that the page shows all that the command says of this scenario's end. */
  showsEndOf(scenario) {
    return this.showsOutcome(nativeOutcome(scenario));
  }

  /** Asserts that the one element found has this text in it, or matches this pattern. */
  says(selector, expected) {
    return eventually(async () => {
      const texts = await this.find(selector).allTextContents();
      const isMatch = (text) => (expected instanceof RegExp ? expected.test(text) : text.includes(expected));
      assert.ok(texts.length === 1 && isMatch(texts[0]), `${selector} has ${JSON.stringify(texts)}, not ${expected}`);
    });
  }

  counts(selector, expected) {
    return eventually(async () => assert.equal(await this.find(selector).count(), expected, selector));
  }

  alerts(expected) {
    return this.says('[role="alert"]', expected);
  }

  showsCaption(text) {
    return this.says("[data-caption]", text);
  }

  holds(name, expected) {
    return eventually(async () => assert.equal(await this.field(name).inputValue(), expected));
  }

  /** Serves a slide with these frames from another origin, opens it, and gives the app in each frame. */
  async embed(t, ...frames) {
    const folder = scratch(t);
    writeFileSync(path.join(folder, "index.html"), `<!doctype html><link rel="icon" href="data:,"><title>Slide</title>${frames.join("")}`);
    const slides = await serve(folder);
    t.after(slides.close);
    this.visitors.push(slides.url);
    await this.page.goto(slides.url);
    return this.framed();
  }

  async framed() {
    const frames = await Promise.all((await this.page.$$("iframe")).map((frame) => frame.contentFrame()));
    return frames.map((frame) => new App(this.page, this.url, frame));
  }

  /** Lets the test move the page's time on, past the pauses of a lesson. It also hides from the page that it was reloaded. */
  takeOverTheClock() {
    return this.page.clock.install();
  }

  allowClipboard() {
    return this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** From a lesson's first caption to its last by the clicker's key, calling `atEach` with every caption. */
  async followLesson(scenario, atEach = () => {}, key = "PageDown") {
    const captions = captionsOf(scenario);
    for (const [index, caption] of captions.entries()) {
      if (index > 0) await this.press(...Array(pressesToLeave(captions[index - 1])).fill(key));
      await eventually(async () => assert.deepEqual(await this.find("[data-caption]").allTextContents(), [caption.text]));
      await atEach(caption);
    }
  }

  /** With ROUNDTABLE_SHOTS naming a folder, saves a screenshot there. */
  async shoot(name) {
    const folder = process.env.ROUNDTABLE_SHOTS;
    if (folder) await this.page.screenshot({ path: path.join(folder, `${name.replace(/\W+/g, "-")}.png`) });
  }
}
