// The main lesson, the workers and copying a link in Firefox, from a site and from the single file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { findProgram, serve } from "./harness.mjs";
import { DIST, ROOT, captionsOf, challenges, fragmentOf, mainLesson, nativeOutcome, pressesToLeave, readOutcome, scenarioIn } from "./product.mjs";

let browser, site;

before(async () => {
  site = await serve(DIST);
  browser = await puppeteer.launch({ browser: "firefox", executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]), timeout: 120_000 });
});
after(() => Promise.all([browser?.close(), site?.close()]));

/** Runs `body` in a new tab, which must log no error and ask for nothing outside `url`. */
async function inTab(url, body) {
  const [page, faults] = [await browser.newPage(), []];
  page.setDefaultTimeout(60_000);
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(url) || faults.push(request.url()));
  await page.setViewport({ width: 1280, height: 720 });
  await page.goto(url);
  await body(page, (action, more = "") => page.locator(`[data-action="${action}"]${more}`).click());
  await page.close();
  assert.deepEqual(faults, []);
}

const COPIES = { "the site": () => site.url, "the single file": () => pathToFileURL(path.join(DIST, "roundtable.html")).href };

for (const [copy, address] of Object.entries(COPIES)) {
  test(`in Firefox, ${copy} searches, and copies a link that opens the answer`, () =>
    inTab(address(), async (page, click) => {
      await click("open-search");
      await click("search");
      await page.waitForSelector('[data-verdict="violated"]');
      await click("open-more");
      await click("open-share");
      await click("copy-link");
      await page.waitForSelector(".toast");
      await page.locator('[name="pasted"]').click();
      await page.keyboard.down("Control");
      await page.keyboard.press("v");
      await page.keyboard.up("Control");
      const [link, pasted] = await page.$$eval('[name="link"], [name="pasted"]', (fields) => fields.map(({ value }) => value));
      assert.equal(pasted, link);
      assert.deepEqual(await page.evaluate(readOutcome), nativeOutcome(scenarioIn(pasted)));
    }));

  test(`in Firefox, ${copy} marks a class`, () =>
    inTab(address(), async (page, click) => {
      const { name, text } = challenges()[0];
      const solved = text + readFileSync(path.join(ROOT, "tests/solutions", name), "utf8");
      await page.evaluate((hash) => void (location.hash = hash), fragmentOf(text));
      await page.waitForSelector("[data-challenge]");
      await click("open-more");
      await click("open-marking");
      await page.locator('[name="roster"]').fill(`Al ${fragmentOf(solved)}\nBo ${fragmentOf(text)}`);
      await click("mark");
      const title = await page.waitForSelector('[data-job="done"] h2');
      assert.match(await title.evaluate((it) => it.textContent), /1 of 2 solved/);
    }));

  test(`in Firefox, ${copy} plays the main lesson`, () =>
    inTab(address(), async (page, click) => {
      const { name, text } = mainLesson();
      await click("open-lessons");
      await click("open-lesson", `[data-target="lessons/${name}"]`);
      const captions = captionsOf(text);
      for (const caption of captions) {
        await page.waitForFunction((wanted) => document.querySelector("[data-caption]")?.textContent === wanted, {}, caption.text);
        for (let presses = caption === captions.at(-1) ? 0 : pressesToLeave(caption); presses > 0; presses--) await page.keyboard.press("PageDown");
      }
      assert.deepEqual(await page.evaluate(readOutcome), nativeOutcome(text));
    }));
}
