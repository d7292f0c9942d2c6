// Films the tour's false suspicion in the built page, for the README. Run `./x build`, then `node scripts/animate.mjs`.
import { readFileSync } from "node:fs";
import sharp from "sharp";

import { launch, serve } from "../tests/browser/harness.mjs";

const [FRAME_MS, CAPTION_MS, LAST_CAPTION_MS] = [60, 3_600, 5_400];
const CAPTIONS = 4;
const SCALE = 0.75;

/** Runs in the page: holds every animation, and moves it on by so much. @param {number} ms */
function advance(ms) {
  for (const animation of document.getAnimations()) {
    const isNew = animation.playState === "running";
    animation.pause();
    animation.currentTime = isNew ? 0 : Number(animation.currentTime) + ms;
  }
}

const [site, browser] = await Promise.all([serve("dist"), launch()]);
const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, deviceScaleFactor: SCALE });
await page.clock.install();
await page.goto(`${site.url}#scenario=${encodeURIComponent(readFileSync("static/tour.txt", "utf8"))}&scene=2&caption=1&present`);
await page.waitForSelector("#diagram svg");
await page.clock.pauseAt(Date.now() + 60_000);

/** @type {{ picture: Buffer, ms: number }[]} */
const frames = [];
for (let caption = 1; caption <= CAPTIONS; caption++) {
  if (caption > 1) await page.keyboard.press("PageDown");
  for (let ms = 0; ms < (caption < CAPTIONS ? CAPTION_MS : LAST_CAPTION_MS); ms += FRAME_MS) {
    await page.evaluate(advance, FRAME_MS);
    const [picture, last] = [await page.screenshot(), frames.at(-1)];
    if (last?.picture.equals(picture)) last.ms += FRAME_MS;
    else frames.push({ picture, ms: FRAME_MS });
    await page.clock.runFor(FRAME_MS);
  }
}
await Promise.all([browser.close(), site.close()]);

const film = sharp(frames.map(({ picture }) => picture), { join: { animated: true } });
await film.gif({ delay: frames.map(({ ms }) => ms), colours: 128, dither: 0 }).toFile("docs/false-suspicion.gif");
