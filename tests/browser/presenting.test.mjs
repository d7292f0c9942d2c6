// The lecture hall: presenting, clickers and the keys.
import assert from "node:assert/strict";
import { eventually, pageTest } from "./app.mjs";
import { captionsOf, mainLesson, requests } from "./product.mjs";

const isPresenting = (app, expected) => app.counts('[data-action="open-lessons"]', expected ? 0 : 1);

pageTest("a clicker moves by caption, wherever the focus is", async (app) => {
  const captions = captionsOf(mainLesson().text);
  await app.open(mainLesson().text, "&scene=1&caption=1");
  await app.click("present");
  await isPresenting(app, true);
  await app.page.waitForFunction(() => document.fullscreenElement);
  await app.press("PageDown");
  await app.showsCaption(captions[1].text);
  await app.stir();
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

for (const [forward, back] of [["ArrowRight", "ArrowLeft"], ["ArrowDown", "ArrowUp"]]) {
  pageTest(`a clicker that sends ${forward} shows every caption`, async (app) => {
    const [{ text }, captions] = [mainLesson(), captionsOf(mainLesson().text)];
    await app.open(text, "&scene=1&caption=1&present");
    await app.followLesson(text, undefined, forward);
    await app.press(back);
    await app.showsCaption(captions.at(-2).text);
    const step = await app.step();
    await app.press("Shift+ArrowLeft");
    await app.shows({ step: step - 1 });
  });
}

pageTest("a clicker shows a question's answer before it moves on", async (app) => {
  const captions = captionsOf(mainLesson().text);
  const index = captions.findIndex(({ answer }) => answer);
  await app.open(mainLesson().text, `&scene=1&caption=${index + 1}&present`);
  await app.counts("button.right", 0);
  await app.press("PageDown");
  await app.says("button.right", captions[index].answer);
  await app.showsCaption(captions[index].text);
});

pageTest("a clicker's other buttons blank the screen and start the show", async (app) => {
  const lesson = requests("total-order", 3, "say One", "wave", "say Two");
  await app.open(lesson, "&caption=1");
  await app.press("F5");
  await app.page.waitForFunction(() => document.fullscreenElement);
  await isPresenting(app, true);
  for (const key of ["b", "."]) {
    await app.press(key);
    await app.counts('[data-action="unblank"]', 1);
    assert.deepEqual(await app.button("unblank").boundingBox(), { x: 0, y: 0, ...app.page.viewportSize() });
    await app.press(key);
    await app.counts('[data-action="unblank"]', 0);
  }
  await app.showsCaption("One");
  await app.shows({ step: 3 });
});

pageTest("when the browser ends the full screen, presenting ends too", async (app) => {
  await app.visit();
  await app.click("present");
  await app.page.waitForFunction(() => document.fullscreenElement);
  await app.page.evaluate(() => document.exitFullscreen());
  await isPresenting(app, false);
});

pageTest("brackets typed with Option, and the keys of a Cyrillic layout, work", async (app) => {
  const press = (init) => app.find("body").dispatchEvent("keydown", init);
  await app.visit();
  await press({ key: "]", code: "Digit6", altKey: true });
  await app.says(".actions .who", "p2");
  await press({ key: "[", code: "Digit5", altKey: true });
  await app.says(".actions .who", "p1");
  await press({ key: "х", code: "BracketLeft" });
  await press({ key: "с", code: "KeyC" });
  await app.shows({ down: ["p3"] });
});

pageTest("without captions a clicker moves by step", async (app) => {
  await app.open(requests("flooding"), "&present");
  await app.press("PageDown", "PageDown", "PageUp");
  await app.showsEndOf(requests("flooding", 3, "step"));
});

pageTest("presenting shows the logs and the disk, where there are any", async (app) => {
  await app.open(requests("logged-total-order", 3, "run"), "&present");
  for (const part of ['[data-log="p3"]', "[data-record]", "#diagram", '[data-property="total-order"]']) {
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

  const [framed] = await app.embed(t, frame);
  await framed.showsCaption(captions[1].text);
  await isPresenting(framed, true);
  await framed.click("p2");
  await framed.press("PageDown");
  await framed.showsCaption(captions[2].text);
});

pageTest("the split takes five keys, and every fault has one", async (app) => {
  await app.visit();
  await app.press("1", "s", "e", "r", "r");
  await app.shows({ decisions: [4, 7, 7], agreement: "violated" });
  await app.press("Home");
  await app.shows({ step: 0 });
  await app.press("ArrowRight", "ArrowRight", "ArrowLeft");
  await app.shows({ step: 1 });
  await app.press("n", "a", "]", "c", "c", "3", "x", "h", "d");
  await app.showsEndOf(requests("flooding", 3, "detection manual", "crash p2", "recover p2", "partition p3", "heal", "wave"));
  await app.press("u", "End");
  await app.shows({ decisions: [4, 7, 7] });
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
  await app.choose("speed", "4×");
  await app.press("Escape");
  await app.click("crash");
  await app.press("Space");
  await app.showsEndOf(requests("flooding", 3, "crash p1", "run"));
});

pageTest("typing in a field presses no button", async (app) => {
  await app.open("algorithm total-order\n");
  await app.click("p1");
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
