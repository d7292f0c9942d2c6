// The tour, the lessons and the challenges, and writing a lesson in the page.
import assert from "node:assert/strict";
import { eventually, pageTest } from "./app.mjs";
import { captionsOf, challenges, filesIn, lessons, mainLesson, requests, roundtable } from "./product.mjs";

const standing = (app, expected) => app.counts(`[data-challenge="${expected}"]`, 1);

/** Moves the focus with Tab until it is on this control. */
async function tabTo(app, control) {
  await control.waitFor();
  for (let presses = 0; !(await control.evaluate((element) => element === document.activeElement)); presses++) {
    assert.ok(presses < 200, "Tab never reaches it");
    await app.press("Tab");
  }
}

pageTest("one click plays the false suspicion to its end", async (app) => {
  const captions = captionsOf(filesIn("static").find(({ name }) => name === "tour.txt").text);
  await app.takeOverTheClock();
  await app.visit();
  await app.page.clock.pauseAt(Date.now() + 3_600_000);
  await app.click("tour");
  for (const { text } of captions) {
    await eventually(async () => {
      const isUp = (await app.find("[data-caption]").allTextContents()).includes(text);
      if (!isUp) await app.page.clock.runFor(1_000);
      assert.ok(isUp, text);
    });
  }
  await app.shows({ decisions: [4, 7, 7], down: [], agreement: "violated", accuracy: "broken" });
});

for (const { name, text } of lessons()) {
  pageTest(`lesson ${name} plays to its end by keyboard`, async (app) => {
    await app.visit();
    await app.press("l");
    await tabTo(app, app.button("open-lesson", `lessons/${name}`));
    await app.press("Enter");
    await app.followLesson(text, async ({ choices }) => {
      await app.counts('[data-action="choose"]', choices.length);
    });
    await app.press("End");
    await app.showsEndOf(text);
  });
}

pageTest("a question hides its answer until one is picked, by keyboard too", async (app) => {
  const { text } = mainLesson();
  const index = captionsOf(text).findIndex(({ answer }) => answer);
  const { choices, answer } = captionsOf(text)[index];
  await app.open(text, `&scene=1&caption=${index + 1}`);
  assert.deepEqual(await app.button("choose").allTextContents(), choices);
  await tabTo(app, app.button("choose").nth(choices.findIndex((choice) => choice !== answer)));
  await app.press("Enter");
  await app.says('[data-action="choose"]:has-text("✓")', answer);
  await app.counts('[data-action="choose"]:has-text("✗")', 1);
});

pageTest("one can leave a lesson to try something, and return to the same caption", async (app) => {
  const [{ text }, captions] = [mainLesson(), captionsOf(mainLesson().text)];
  await app.open(text, "&scene=1&caption=3");
  await app.click("p1", "crash");
  await app.runOut();
  await app.shows({ down: ["p1"], agreement: "holds" });
  await app.click("return");
  await app.showsCaption(captions[2].text);
  await app.click("next-caption");
  await app.showsCaption(captions[3].text);
  await app.click("previous-caption");
  await app.showsCaption(captions[2].text);
});

pageTest("a challenge is failed, restarted and solved, and the command marks both links", async (app) => {
  const [{ name, file }] = challenges();
  await app.allowClipboard();
  await app.visit();
  await app.click("open-lessons", `open-lesson challenges/${name}`);
  await standing(app, "open");
  await app.click("p2", "suspect p1");
  await standing(app, "failed");
  const failed = await app.link();

  await app.click("restart");
  await standing(app, "open");
  await app.click("p1", "crash-midway", "crash-mid-broadcast");
  await app.runOut();
  await standing(app, "solved");
  await app.click("hand-in");
  await app.says(".toast", /copied/i);
  const solved = await app.clipboard();

  assert.equal(roundtable(["check", file, solved]).status, 0);
  const marks = roundtable(["check", file, solved, failed]);
  assert.equal(marks.status, 1);
  assert.match(marks.stdout, /^1: solved.*\n2: not solved/);
});

pageTest("Restart brings a challenge back, also from before its start", async (app) => {
  await app.open(challenges()[0].text);
  await app.click("back", "p1", "crash", "restart");
  await standing(app, "open");
  await app.showsEndOf(challenges()[0].text);
});

pageTest("a hint gives the next move, or says that it is too late", async (app) => {
  await app.open(challenges()[0].text);
  await app.click("hint");
  await app.says('[data-hint="violated"]', /p\d/);
  await app.shows({ step: 3 });
  await app.click("round", "hint");
  await app.counts('[data-hint="holds"]', 1);

  await app.open(`${challenges()[0].text}hints off\n`);
  await standing(app, "open");
  await app.counts('[data-action="hint"]', 0);
});

pageTest("every challenge opens unsolved, and knows its solution", async (app) => {
  const solutions = filesIn("tests/solutions");
  await app.visit();
  for (const { name, text } of challenges()) {
    await app.click("open-lessons", `open-lesson challenges/${name}`);
    await app.showsCaption(captionsOf(text)[0].text);
    await standing(app, "open");
    await app.click("tab Text");
    await app.field("scenario").fill(text + solutions.find((solution) => solution.name === name).text);
    await standing(app, "solved");
  }
});

pageTest("a lesson written in the page reopens from its link", async (app) => {
  const add = async (step, text) => {
    await app.page.getByRole("slider").fill(String(step));
    await app.field("caption").fill(text);
    await app.click("add-caption");
    await app.showsCaption(text);
  };
  await app.visit();
  await app.click("round");
  await app.shows({ step: 9 });
  await app.click("open-lessons", "open-author");
  await app.field("title").fill("Week 5 # flooding");
  await app.press("Enter");
  await add(9, "Everyone has decided.");
  await add(7, "To be removed.");
  await app.click("remove-caption");

  await app.find("summary").last().click();
  await app.field("choice-1").fill("p1");
  await app.field("choice-2").fill("p3");
  await app.field("right").nth(1).check();
  await add(5, "In mid-round: who decides first?");
  await app.find("summary").first().click();
  await app.page.getByRole("checkbox", { name: "p2", exact: true }).check();
  await add(3, "Three values are in flight.");

  const [link, scenario] = [await app.link(), await app.scenario()];
  assert.match(scenario, /^title Week 5 # flooding$/m);
  assert.deepEqual(captionsOf(scenario), [
    { text: "Three values are in flight.", choices: [] },
    { text: "In mid-round: who decides first?", choices: ["p1", "p3"], answer: "p3" },
    { text: "Everyone has decided.", choices: [] },
  ]);
  await app.visit(link);
  await app.counts('[data-process="p2"].spot', 1);
  const steps = [];
  await app.followLesson(scenario, async () => steps.push(await app.step()));
  assert.deepEqual(steps, [3, 5, 9]);
  await app.showsEndOf(requests("flooding", 3, "round"));
});

pageTest("a caption with no text is refused, and the form keeps what it has", async (app) => {
  await app.visit();
  await app.click("open-lessons", "open-author");
  await app.find("summary").last().click();
  await app.field("choice-1").fill("Yes");
  await app.click("add-caption");
  await app.alerts(/text/);
  assert.equal(await app.field("choice-1").inputValue(), "Yes");
});

pageTest("a caption that is half written survives a reload", async (app) => {
  await app.visit();
  await app.click("open-lessons", "open-author");
  await app.field("caption").fill("Not yet added");
  await app.reload();
  assert.equal(await app.field("caption").inputValue(), "Not yet added");
});

pageTest("a challenge without hints is not searched", async (app) => {
  await app.open(`${challenges()[0].text}hints off\n`);
  await app.click("open-search", "search");
  await app.alerts(/hints off/);
  await app.counts("[data-verdict], [data-progress]", 0);
});

pageTest("a lesson, a hint and a caption need only the keyboard, and the focus is never lost", async (app) => {
  await app.visit();
  await app.press("l");
  await app.counts('[data-action="main-lecture"]:focus', 1);
  await app.press("Enter");
  await app.says("[data-caption]:focus", captionsOf(mainLesson().text)[0].text);

  await app.open(challenges()[0].text);
  await tabTo(app, app.button("hint"));
  await app.press("Enter");
  await app.counts("[data-hint]", 1);
  await app.counts('[data-action="hint"]:focus', 1);

  await app.visit();
  await app.press("l");
  await tabTo(app, app.button("open-author"));
  await app.press("Enter");
  await tabTo(app, app.field("caption"));
  await app.page.keyboard.type("Three values.\n");
  await app.showsCaption("Three values.");
  await app.counts('[name="caption"]:focus', 1);
  await app.holds("caption", "");
});

pageTest("a double click on Hint gives the hint, and the button stays", async (app) => {
  await app.open(challenges()[0].text);
  await app.button("hint").dblclick();
  await app.counts('[data-hint="violated"]', 1);
  await app.counts('[data-action="hint"]', 1);
});

pageTest("a caption is corrected in its place, and a double click on × removes only one, which can be undone", async (app) => {
  const texts = async () => captionsOf(await app.scenario()).map(({ text }) => text);
  await app.open(requests("flooding", 3, "say One", "say Tow", "say Three"));
  await app.click("open-lessons", "open-author", "caption 1");
  await app.holds("caption", "Tow");
  await app.field("caption").fill("Two");
  await app.press("Enter");
  await app.button("remove-caption", 0).dblclick();
  assert.deepEqual(await texts(), ["Two", "Three"]);
  await app.click("tab Captions", "undo", "share-lesson");
  assert.deepEqual(await texts(), ["One", "Two", "Three"]);
});

pageTest("a list of lessons that failed to come is fetched again", { expected: /Failed to load/ }, async (app) => {
  await app.visit();
  await app.page.route("**/index.txt", (route) => route.abort(), { times: 1 });
  await app.click("open-lessons");
  await app.alerts("could not be loaded");
  await app.click("open-lessons");
  await app.counts('[data-action="open-lesson"]', lessons().length + challenges().length);
  await app.counts('[role="alert"]', 0);
});
