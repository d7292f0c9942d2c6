// Links that leave this tab: copied, pasted, followed again, and framed on a slide.
import assert from "node:assert/strict";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { pageTest } from "./app.mjs";
import { DIST, captionsOf, fragmentOf, mainLesson, requests, scenarioIn, story } from "./product.mjs";

const SPLIT = story("flooding-slow-process");

async function offersToCopyByHand(app) {
  const link = await app.link();
  await app.click("copy-link");
  await app.counts('[role="dialog"] [name="copy"]:focus', 1);
  assert.equal(await app.field("copy").evaluate((field) => field.value.slice(field.selectionStart, field.selectionEnd)), link);
}

pageTest("a link that is followed again opens at its own step", async (app) => {
  const link = `${app.url}${fragmentOf(SPLIT)}&step=3`;
  await app.page.goto(link);
  await app.shows({ step: 3 });
  await app.press("End");
  await app.showsEndOf(SPLIT);
  await app.page.goto("about:blank");
  await app.page.goto(link);
  await app.shows({ step: 3 });
});

pageTest("a lesson's link from its last caption opens at its first, and copying leaves the caption up", async (app) => {
  const captions = captionsOf(mainLesson().text);
  await app.allowClipboard();
  await app.open(mainLesson().text, `&caption=${captionsOf(mainLesson().text.split(/^scene\b/m).at(-1)).length}`);
  await app.click("open-share", "copy-link");
  await app.says("header .toast", /copied/i);
  await app.showsCaption(captions.at(-1).text);
  assert.equal((await app.download("save")).name, "a-false-suspicion-breaks-agreement.txt");
  await app.visit(await app.clipboard());
  await app.showsCaption(captions[0].text);
});

pageTest("two frames on one slide keep their own runs across a reload", async (app, t) => {
  const frame = (algorithm) => `<iframe src="${app.url}${fragmentOf(requests(algorithm))}" width="1280" height="720"></iframe>`;
  const frames = await app.embed(t, frame("flooding"), frame("hierarchical"));
  await frames[0].click("crash");
  await frames[1].click("p2", "crash");
  await frames[1].shows({ down: ["p2"] });
  await app.page.reload();
  const [first, second] = await app.framed();
  await first.showsEndOf(requests("flooding", 3, "crash p1"));
  await second.showsEndOf(requests("hierarchical", 3, "crash p2"));
});

pageTest("the iframe snippet may copy on another origin, and a frame that may not offers the text", { expected: /permissions policy/i }, async (app, t) => {
  await app.allowClipboard();
  await app.open(SPLIT);
  await app.click("open-share", "copy-frame");
  await app.says(".toast", /copied/i);
  const snippet = await app.clipboard();
  const [allowed, refused] = await app.embed(t, snippet, snippet.replace(/ allow="[^"]*"/, ""));
  await allowed.click("present", "open-share", "copy-link");
  await allowed.says(".toast", /copied/i);
  await refused.click("present");
  await offersToCopyByHand(refused);
});

pageTest("with no clipboard, as over plain HTTP, the link is offered to copy by hand", { prepare: () => delete Navigator.prototype.clipboard }, async (app) => {
  await app.visit();
  await offersToCopyByHand(app);
  await app.press("Escape");
  await app.counts('[role="dialog"]', 0);
});

pageTest("the single file warns that its link is local, until the course's address is named", async (app) => {
  app.url = pathToFileURL(path.join(DIST, "roundtable.html")).href;
  await app.open(SPLIT);
  assert.match(await app.link(), /^file:/);
  await app.says("[data-local]", "only on this computer");
  await app.field("site").fill("example.org/week 5/");
  await app.counts("[data-local]", 0);
  await app.reload();
  const link = await app.link();
  assert.ok(link.startsWith("https://example.org/week%205/#"), link);
  assert.equal(scenarioIn(link), SPLIT);
});

pageTest("a link to another copy opens when it is pasted into Share, or onto the page", async (app) => {
  const elsewhere = (scenario) => `file:///home/lecturer/roundtable.html${fragmentOf(scenario)}`;
  await app.allowClipboard();
  await app.visit();
  await app.page.evaluate((link) => navigator.clipboard.writeText(link), elsewhere(SPLIT));
  await app.press("ControlOrMeta+v");
  await app.showsEndOf(SPLIT);
  await app.click("open-share");
  await app.field("pasted").fill(elsewhere(requests("hierarchical", 4, "run")));
  await app.press("Enter");
  await app.showsEndOf(requests("hierarchical", 4, "run"));
});
