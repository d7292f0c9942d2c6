// First picture, main-thread load and download: of this page, and by turns of the page at PEER_URL.
import { gzipSync } from "node:zlib";

import { launch } from "../../tests/browser/harness.mjs";
import { link, longRun } from "./inputs.mjs";
import { figure, median, table, verdict } from "./report.mjs";
import { VIEWPORT } from "./settings.mjs";
import { PICTURE, button, firstPicture, installProbe, meter, press, time } from "./tab.mjs";

/**
 * @typedef {import("./tab.mjs").Page} Page
 * @typedef {"picture" | "working" | "pictureBytes" | "bytes" | "playing" | "fastest" | "paused"} Measure
 * @typedef {{ url: string, picture: string, working: string, watch: (page: Page) => Promise<Partial<Record<Measure, number>>> }} Subject
 */

const [LOADS, WATCHES] = [7, 3];
const PLAYING_SECONDS = Number(process.env.ROUNDTABLE_SECONDS ?? 4);

/** Milliseconds of main-thread tasks in each second, after one to settle. @param {Page} page @param {number} seconds */
async function load(page, seconds) {
  const read = await meter(page);
  await page.waitForTimeout(1000);
  const before = await read();
  await page.waitForTimeout(1000 * seconds);
  const after = await read();
  return (1000 * (after.TaskDuration - before.TaskDuration)) / (after.Timestamp - before.Timestamp);
}

/** @param {string} url @returns {Subject} */
function ours(url) {
  const fragment = link(longRun("total-order", 5, 2_000).text, 100);
  return {
    url,
    picture: "#stage svg",
    working: PICTURE,
    async watch(page) {
      await time(page, { fragment });
      await time(page, press("play"));
      const playing = await load(page, PLAYING_SECONDS);
      await page.keyboard.type("++");
      const fastest = await load(page, PLAYING_SECONDS / 2);
      if ((await page.textContent(button("play"))) !== "Pause") throw new Error("the run stopped playing too soon");
      await time(page, press("play", button("play")));
      return { playing, fastest, paused: await load(page, PLAYING_SECONDS / 2) };
    },
  };
}

/** @returns {Subject[]} */
function theirs() {
  const { PEER_URL, PEER_READY = "svg, canvas", PEER_PLAY = "", PEER_PAUSE = "" } = process.env;
  /** @type {Subject["watch"]} */
  const watch = async (page) => {
    await page.evaluate(PEER_PLAY);
    const playing = await load(page, PLAYING_SECONDS);
    await page.evaluate(PEER_PAUSE);
    return { playing, paused: await load(page, PLAYING_SECONDS / 2) };
  };
  return PEER_URL ? [{ url: PEER_URL, picture: PEER_READY, working: PEER_READY, watch }] : [];
}

/** Runs in the page before its own code. @param {string} picture */
function notePicture(picture) {
  const look = () => {
    if (document.querySelector(picture)?.getBoundingClientRect().width) Object.assign(window, { seen: performance.now() });
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
}

/** One visit, in a browser that has just started. Other origins are blocked. @param {Subject} subject @param {boolean} stays */
async function visit({ url, picture, working, watch }, stays) {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: VIEWPORT });
    /** @type {import("playwright-core").Response[]} */
    const responses = [];
    await page.route("**/*", (route) =>
      new URL(route.request().url()).origin === new URL(url).origin ? route.continue() : route.abort(),
    );
    page.on("response", (response) => response.ok() && responses.push(response));
    await page.addInitScript(installProbe, working);
    await page.addInitScript(notePicture, picture);
    await page.goto(url);
    const [ready, seen] = [await firstPicture(page), Number(await page.evaluate("seen"))];
    const bytesBy = async (/** @type {number} */ time) => {
      const arrived = await page.evaluate((time) => {
        const files = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
        return files.filter((file) => file.startTime <= time).map((file) => file.name);
      }, time);
      const bodies = await Promise.all(responses.filter((each) => arrived.includes(each.url())).map((each) => each.body()));
      return bodies.reduce((sum, body) => sum + gzipSync(body).length, 0) / 1000;
    };
    // This page's first picture is in its HTML, and waits for no other file.
    const pictureBytes = await bytesBy(picture === working ? ready : 0);
    return { picture: seen, working: ready, pictureBytes, bytes: await bytesBy(ready), ...(stays ? await watch(page) : {}) };
  } finally {
    await browser.close();
  }
}

/** @param {import("./tab.mjs").Site} site */
export async function peer(site) {
  const subjects = [ours(site.url), ...theirs()];
  /** @type {Partial<Record<Measure, number>>[][]} */
  const visits = subjects.map(() => []);
  for (let turn = 0; turn < LOADS; turn++) {
    for (const [index, subject] of subjects.entries()) visits[index].push(await visit(subject, turn < WATCHES));
  }

  /** @param {string} name @param {string} unit @param {Measure[]} measures ours, and the peer's if another @param {{ most?: number, ratio?: number }} goal */
  const row = (name, unit, measures, { most, ratio }) => {
    const [own, other] = visits.map((all, index) => median(all.flatMap((each) => each[measures[index] ?? measures[0]] ?? [])));
    const hasPeer = subjects.length > 1;
    const beside = hasPeer ? [figure(other, unit), figure(own / other, "×")] : ["", ""];
    const cells = [name, figure(own, unit), ...beside];
    if (most !== undefined) return [...cells, ...verdict(own, most, unit)];
    if (ratio === undefined) return cells;
    const [goal, result] = verdict(own / other, ratio, "×");
    return [...cells, goal, hasPeer ? result : "needs PEER_URL"];
  };
  table(
    ["Beside a peer", "Roundtable", "Peer", "Ratio"],
    [
      row("First picture, cold", "ms", ["picture"], { ratio: 0.5 }),
      row("First picture that takes a click", "ms", ["working"], { ratio: 0.5 }),
      row("Main thread while playing, 5 processes", "ms/s", ["playing"], { ratio: 0.1 }),
      row("The same at top speed, the peer as before", "ms/s", ["fastest", "playing"], {}),
      row("Main thread while paused", "ms/s", ["paused"], { most: 1 }),
      row("Gzipped download for the first picture", "kB", ["pictureBytes"], { most: 250 }),
      row("Gzipped download before it takes a click", "kB", ["bytes"], { most: 350 }),
    ],
  );
}
