// The page fits a projector, a large screen, a tablet and a phone.
import assert from "node:assert/strict";
import { DESK, pageTest } from "./app.mjs";
import { collisions, cutOff, scrolling, smallTexts } from "./measure.mjs";
import { ALGORITHMS, captionsOf, fragmentOf, lessons, mainLesson, nativeOutcome, requests } from "./product.mjs";
import { visitEveryScreen } from "./screens.mjs";

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const TABLET = { viewport: { width: 820, height: 1180 }, hasTouch: true, isMobile: true };
const WIDE_TABLET = { ...TABLET, viewport: { width: 1024, height: 768 } };

/** Collects the faults of many screens, so that one failure lists them all. */
class Survey {
  faults = [];

  constructor(app) {
    this.app = app;
  }

  async take(screen, measure, argument) {
    const faults = await this.app.page.evaluate(measure, argument);
    if (faults.length > 0) this.faults.push(`${screen}: ${faults.slice(0, 4).join("; ")}`);
  }

  async fits(screen) {
    await this.take(screen, collisions);
    await this.take(screen, scrolling);
  }

  finish() {
    assert.ok(this.faults.length === 0, this.faults.join("\n"));
  }
}

for (const viewport of [DESK, { width: 1920, height: 1080 }]) {
  for (const processes of [3, 5, 9]) {
    pageTest(`${processes} processes fit ${viewport.width}×${viewport.height}`, { viewport }, async (app) => {
      const survey = new Survey(app);
      await app.visit();
      for (const algorithm of ALGORITHMS) {
        const faults = ["slow p1", "suspect p2 p1", "suspect p3 p1", "wave", `crash p${processes}`, "wave"];
        for (const [moment, lines] of Object.entries({ start: [], faults })) {
          const scenario = requests(algorithm, processes, ...lines);
          await app.paste(fragmentOf(scenario));
          await app.showsOutcome(nativeOutcome(scenario));
          await app.drawn();
          await app.shoot(`${viewport.width} ${processes} ${algorithm} ${moment}`);
          await survey.fits(`${algorithm}, ${moment}`);
        }
      }
      survey.finish();
    });
  }
}

pageTest("every screen fits 1280×720", async (app) => {
  const survey = new Survey(app);
  await visitEveryScreen(app, (screen) => survey.fits(screen));
  survey.finish();
});

pageTest("the measures do notice an overlap, a scrolling page, a cut and small print", async (app) => {
  await app.visit();
  await app.page.addStyleTag({ content: "[data-process] { --x: 99 !important; --y: 99 !important } body { width: 200vw }" });
  assert.match((await app.page.evaluate(collisions)).join(), /p2.* overlaps .*p1/);
  assert.deepEqual(await app.page.evaluate(scrolling), ["the page scrolls sideways"]);
  await app.page.addStyleTag({ content: ".verdicts { height: 1rem }" });
  assert.match((await app.page.evaluate(cutOff, ".verdicts")).join(), /Agreement/);
  assert.notDeepEqual(await app.page.evaluate(smallTexts, [".listing", 18]), []);
});

pageTest("every lesson presents at 1280×720 with captions of 28 px and labels of 18 px", async (app) => {
  const survey = new Survey(app);
  await app.visit();
  for (const { name, text } of lessons()) {
    await app.paste(`${fragmentOf(text)}&scene=1&caption=1&present`);
    let number = 0;
    await app.followLesson(text, async () => {
      const screen = `${name}, caption ${++number}`;
      await app.drawn();
      await app.shoot(`presenting ${screen}`);
      await survey.take(screen, smallTexts, ["[data-caption]", 28]);
      await survey.take(screen, smallTexts, ["main", 18]);
      await survey.take(screen, cutOff, ".verdicts, .stores, .sideways, .memory, .sentence, .aside-column");
      await survey.fits(screen);
    });
  }
  survey.finish();
});

for (const [device, options] of Object.entries({ phone: PHONE, tablet: TABLET, "wide tablet": WIDE_TABLET })) {
  pageTest(`on a ${device}, touch makes the split, delivers, drops and follows a lesson`, options, async (app) => {
    await app.visit();
    await app.shoot(`${device} first sight`);
    await app.tap("p1", "slow", "suspect-all", "round", "round");
    await app.shows({ decisions: [4, 7, 7], agreement: "violated" });
    await app.tap("restart");
    await app.message("p2", "p3").tap();
    await app.tap("tab In flight");
    await app.find('li [data-action="drop"]').first().tap();
    await app.showsEndOf(requests("flooding", 3, "deliver p2 p3", "drop p1 p2"));

    const captions = captionsOf(mainLesson().text);
    await app.tap("open-lessons", `open-lesson lessons/${mainLesson().name}`, "next-caption");
    await app.showsCaption(captions[1].text);
    await app.tap("present", "next-caption");
    await app.showsCaption(captions[2].text);
    await app.tap("present");
    await app.counts('[data-action="open-lessons"]', 1);
  });
}

pageTest("on a phone, what a button at the top opens comes into view", PHONE, async (app) => {
  await app.visit();
  await app.tap("open-search");
  await app.page.waitForFunction(() => {
    const menu = document.querySelector('[name="property"]');
    const { x, y, width, height } = menu?.getBoundingClientRect() ?? {};
    return menu && document.elementFromPoint(x + width / 2, y + height / 2) === menu;
  });
});

pageTest("no screen is wider than a phone", PHONE, async (app) => {
  const survey = new Survey(app);
  await visitEveryScreen(app, async (screen) => {
    await app.shoot(`phone ${screen}`);
    await survey.take(screen, collisions);
    await survey.take(screen, (width) => (document.documentElement.scrollWidth > width ? ["too wide"] : []), PHONE.viewport.width);
  });
  survey.finish();
});
