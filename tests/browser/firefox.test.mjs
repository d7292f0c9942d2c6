// The main lesson, and the search's worker, in Firefox.
import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { findProgram, serve } from "./harness.mjs";
import { DIST, captionsOf, mainLesson, nativeOutcome, readOutcome } from "./product.mjs";

test("the main lesson and the search work in Firefox", async (t) => {
  const site = await serve(DIST);
  t.after(site.close);
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]), timeout: 120_000 });
  t.after(() => browser.close());
  const [page, faults, { name, text }] = [await browser.newPage(), [], mainLesson()];
  page.setDefaultTimeout(60_000);
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(site.url) || faults.push(request.url()));
  const click = (action, more = "") => page.locator(`[data-action="${action}"]${more}`).click();

  await page.setViewport({ width: 1280, height: 720 });
  await page.goto(site.url);
  await click("open-search");
  await click("search");
  await page.waitForSelector('[data-verdict="violated"]');
  await click("open-lessons");
  await click("open-lesson", `[data-target="lessons/${name}"]`);
  for (const [index, caption] of captionsOf(text).entries()) {
    if (index > 0) await page.keyboard.press("PageDown");
    await page.waitForFunction((wanted) => document.querySelector("[data-caption]")?.textContent === wanted, {}, caption.text);
  }
  assert.deepEqual(await page.evaluate(readOutcome), nativeOutcome(text));
  assert.deepEqual(faults, []);
});
