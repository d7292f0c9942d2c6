// Cause, then effect, as the room sees it. The page itself notes every frame, so nothing here waits for a time.
import assert from "node:assert/strict";
import { pageTest } from "./app.mjs";
import { captionsOf, mainLesson, requests } from "./product.mjs";

const MOVING = { reducedMotion: "no-preference" };

/** Runs in the page: presses a button, and notes each frame from then until the last step is on show and all is still. */
function film([action, last]) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isSeen = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const centre = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const message = (chip) => {
    const [[x, y], [toX, toY]] = [chip, document.querySelector(`[data-process="${chip.dataset.to}"]`)].map(centre);
    return { ...chip.dataset, text: chip.textContent, left: Math.hypot(toX - x, toY - y) };
  };
  const look = (time) => ({
    time,
    step: Number(document.querySelector("[data-step]").dataset.step),
    decided: all("[data-decision]").map(({ dataset }) => dataset.process),
    messages: all("[data-message]").filter(isSeen).map(message),
    agreement: document.querySelector('[data-property="agreement"]').dataset.status,
    sentence: document.querySelector(".sentence").textContent,
    diagram: all("#diagram text").map((text) => text.textContent),
  });
  const [start, frames] = [performance.now(), [look(0)]];
  document.querySelector(`[data-action="${action}"]`).click();
  return new Promise((resolve) => {
    const note = () => {
      frames.push(look(performance.now() - start));
      const isStill = document.getAnimations().every(({ playState }) => playState === "finished");
      if ((frames.at(-1).step === last && isStill) || frames.at(-1).time > 20_000) resolve(frames);
      else requestAnimationFrame(note);
    };
    requestAnimationFrame(note);
  });
}

/** Every way in which these frames show a decision too soon. `causes` are the ids of the messages that lead to it. */
function effectsBeforeCauses(frames, process, causes) {
  return frames.flatMap(({ time, decided, messages }) => {
    const [hasDecided, isAwaited] = [decided.includes(process), messages.some(({ message }) => causes.includes(message))];
    const hasAnnounced = messages.some(({ from, text }) => from === process && /DECIDED/.test(text));
    return [hasDecided && isAwaited && "decided before the arrival", hasDecided && time < 400 && "decided at once", hasAnnounced && !hasDecided && "announced first"].filter(Boolean);
  });
}

const awaitedBy = (process, { messages }) => messages.filter(({ to }) => to === process).map(({ message }) => message);

pageTest("in a round the proposals travel and arrive, then each process decides, and then its replies leave", MOVING, async (app) => {
  await app.visit();
  const frames = await app.page.evaluate(film, ["round", 9]);
  for (const process of ["p1", "p2", "p3"]) assert.deepEqual(effectsBeforeCauses(frames, process, awaitedBy(process, frames[0])), []);
  for (const { decided, sentence } of frames) assert.ok(!/decide 4/.test(sentence) || decided.length > 0, sentence);
  assert.match(frames.at(-1).sentence, /decide 4/);
  const [first, last] = [frames[0].messages[0], frames.findLast(({ decided }) => decided.length === 0).messages];
  assert.ok(last.find(({ message }) => message === first.message).left < first.left, "the message has moved towards its process");
  assert.deepEqual(frames.find(({ decided }) => decided.length > 0).messages, [], "no reply has left at the moment of the change");
  assert.equal(frames.at(-1).messages.length, 6);
});

pageTest("the verdict and the diagram wait for the messages too", MOVING, async (app) => {
  await app.open(requests("flooding", 3, "slow p1", "suspect p2 p1", "suspect p3 p1", "round"));
  await app.click("tab Diagram");
  await app.drawn();
  const frames = await app.page.evaluate(film, ["round", 14]);
  assert.equal(frames.at(-1).agreement, "violated");
  const sevens = ({ diagram }) => diagram.filter((text) => text === "7").length;
  for (const frame of frames) {
    assert.ok(frame.agreement === "holds" || frame.decided.includes("p2"));
    if (!frame.decided.includes("p2") && frame.time > 0) assert.ok(sevens(frame) < sevens(frames.at(-1)), "the diagram has the decision too soon");
  }
});

pageTest("the check does notice a page that decides at once", async (app) => {
  await app.visit();
  const frames = (await app.page.evaluate(film, ["round", 9])).map((frame) => ({ ...frame, messages: frame.messages.concat({ message: "late" }) }));
  assert.ok(effectsBeforeCauses(frames, "p1", ["late"]).includes("decided before the arrival"));
});

pageTest("at a quarter of the speed a message travels four times as long", MOVING, async (app) => {
  await app.visit();
  await app.press("-", "-");
  const frames = await app.page.evaluate(film, ["step", 4]);
  assert.ok(frames.find(({ step }) => step === 4).time >= 1600);
});

pageTest("a caption changes at the key press, and the next press never waits for the motion", MOVING, async (app) => {
  const { text } = mainLesson();
  await app.takeOverTheClock();
  await app.open(text, "&scene=1&caption=1&present");
  await app.page.clock.pauseAt(Date.now() + 60_000);
  await app.followLesson(text);
  await app.showsCaption(captionsOf(text).at(-1).text);
});
