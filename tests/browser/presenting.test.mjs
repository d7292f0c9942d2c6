// The lecture hall: presenting, comparing and the keys.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { App, eventually, pageTest, scratch } from "./app.mjs";
import { serve } from "./harness.mjs";
import { captionsOf, mainLesson, nativeOutcome, requests, story } from "./product.mjs";

const isPresenting = (app, expected) => app.counts('[data-action="open-share"]', expected ? 0 : 1);

pageTest("a clicker moves by caption, wherever the focus is", async (app) => {
  const captions = captionsOf(mainLesson().text);
  await app.open(mainLesson().text, "&scene=1&caption=1");
  await app.click("present");
  await isPresenting(app, true);
  await app.page.waitForFunction(() => document.fullscreenElement);
  await app.press("PageDown");
  await app.showsCaption(captions[1].text);
  await app.page.getByRole("slider").focus();
  await app.press("PageDown");
  await app.showsCaption(captions[2].text);
  await app.press("PageUp", "PageUp");
  await app.showsCaption(captions[0].text);
  await app.click("p1", "crash");
  await app.shows({ down: ["p1"] });
  await app.press("Escape");
  await isPresenting(app, false);
});

pageTest("without captions a clicker moves by step", async (app) => {
  await app.open(requests("flooding"), "&present");
  await app.press("PageDown", "PageDown", "PageUp");
  await app.showsEndOf(requests("flooding", 3, "step"));
});

pageTest("presenting shows the logs and the disk, where there are any", async (app) => {
  await app.open(requests("logged-total-order", 3, "run"), "&present");
  for (const part of ['[data-log="p3"]', "[data-record]", "#diagram", '[data-property="total-order"]', '[data-action="crash"]']) {
    assert.ok(await app.find(part).first().isVisible(), part);
  }
});

pageTest("a copied link opens straight into presenting, and so does a frame on a slide", async (app, t) => {
  const captions = captionsOf(mainLesson().text);
  await app.allowClipboard();
  await app.open(mainLesson().text, "&scene=1&caption=2");
  const copy = async (action, pattern) => {
    await app.click("open-share", action);
    return eventually(async () => (await app.clipboard()).match(pattern)[0]);
  };
  const [link, frame] = [await copy("copy-presenting", /^http.*/), await copy("copy-frame", /^<iframe.*/)];
  await app.visit(link);
  await isPresenting(app, true);
  await app.showsCaption(captions[1].text);

  const folder = scratch(t);
  writeFileSync(path.join(folder, "index.html"), `<!doctype html><link rel="icon" href="data:,"><title>Slide</title>${frame}`);
  const slides = await serve(folder);
  t.after(slides.close);
  app.visitors.push(slides.url);
  await app.page.goto(slides.url);
  const framed = new App(app.page, app.url, app.page.frames()[1]);
  await framed.showsCaption(captions[1].text);
  await isPresenting(framed, true);
  await framed.click("p2");
  await framed.press("PageDown");
  await framed.showsCaption(captions[2].text);
});

pageTest("two algorithms meet the same faults, side by side", async (app) => {
  const faults = ["slow p1", "suspect p2 p1", "suspect p3 p1", "run"];
  const comparesTo = (scenario) =>
    eventually(async () => {
      const statuses = await app.find("[data-compared]").evaluateAll((rows) => rows.map(({ dataset }) => [dataset.compared, dataset.status]));
      assert.deepEqual(Object.fromEntries(statuses), nativeOutcome(scenario).properties);
    });
  await app.open(requests("flooding", 3, ...faults));
  await app.click("open-compare", "compare leader-driven");
  await app.shows({ agreement: "violated" });
  await comparesTo(requests("leader-driven", 3, ...faults));
  const { messages_sent } = nativeOutcome(requests("leader-driven", 3, ...faults));
  await app.says('[aria-label="The other algorithm"]', `${messages_sent} messages`);

  await app.click("p1", "slow");
  await app.runOut();
  await comparesTo(requests("leader-driven", 3, ...faults, "release p1", "run"));
  await app.field("compared").selectOption("hierarchical");
  await comparesTo(requests("hierarchical", 3, ...faults, "release p1", "run"));
  await app.page.getByRole("slider").fill("6");
  await comparesTo(requests("hierarchical", 3, ...faults.slice(0, 3)));
  await app.reload();
  await comparesTo(requests("hierarchical", 3, ...faults.slice(0, 3)));
  await app.click("close-compare");
  await app.counts("[data-compared]", 0);
});

pageTest("a link opens a comparison of two logs", async (app) => {
  await app.open(story("total-order-forks"), "&compare=total-order/leader-driven");
  await app.shows({ logs: ["a", "b", "b"], "total-order": "violated" });
  await app.counts('[data-compared="total-order"][data-status="holds"]', 1);
});

pageTest("the split takes five keys, and every fault has one", async (app) => {
  await app.visit();
  await app.press("1", "s", "e", "r", "r");
  await app.shows({ decisions: [1, 2, 2], agreement: "violated" });
  await app.press("Home");
  await app.shows({ step: 0 });
  await app.press("ArrowRight", "ArrowRight", "ArrowLeft");
  await app.shows({ step: 1 });
  await app.press("n", "a", "]", "c", "c", "3", "x", "h", "d");
  await app.showsEndOf(requests("flooding", 3, "detection manual", "crash p2", "recover p2", "partition p3", "heal", "wave"));
  await app.press("u", "End");
  await app.shows({ decisions: [1, 2, 2] });
});

pageTest("a message is delivered and dropped by keyboard, and the focus stays in the page", async (app) => {
  await app.visit();
  await app.message("p1", "p2").focus();
  await app.press("Enter");
  await app.showsEndOf(requests("flooding", 3, "deliver p1 p2"));
  await app.message("p2", "p3").focus();
  await app.press("Delete");
  await app.showsEndOf(requests("flooding", 3, "deliver p1 p2", "drop p2 p3"));
  await app.press("Tab");
  await app.counts("#stage :focus", 1);
});

pageTest("Space plays, and does not repeat the button that was last clicked", async (app) => {
  await app.visit();
  await app.field("speed").selectOption({ index: 4 });
  await app.click("crash");
  await app.press("Space");
  await app.showsEndOf(requests("flooding", 3, "crash p1", "run"));
});

pageTest("typing in a field presses no button", async (app) => {
  await app.open("algorithm total-order\n");
  await app.field("entry").pressSequentially("crash 2? test");
  await app.shows({ step: 0 });
  await app.press("Enter");
  await app.runOut();
  await app.shows({ logs: Array(3).fill("crash 2? test") });
});

pageTest("? lists the keys", async (app) => {
  await app.visit();
  await app.press("?");
  await app.says('[role="dialog"]', /Page Down/);
  await app.press("Escape");
  await app.counts('[role="dialog"]', 0);
});

pageTest("the theme follows the system until one is chosen, and is then kept", { colorScheme: "dark" }, async (app) => {
  await app.visit();
  await app.counts('[data-theme="dark"]', 1);
  await app.press("t");
  await app.reload();
  await app.counts('[data-theme="light"]', 1);
});
