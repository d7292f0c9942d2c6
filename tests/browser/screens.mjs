// Every screen and tab of the app, each with the way to it, for the tests that must visit them all.
import { challenges, filesIn, fragmentOf, mainLesson, requests, story } from "./product.mjs";

const SPLIT = story("flooding-slow-process");
const LOGGED = requests("logged-total-order", 3, "finish 1", "crash p2", "recover p2", "wave", "drop p1 p3", "slow p3");

/** Calls `look` with the name of each screen, while it is on show. */
export async function visitEveryScreen(app, look) {
  const show = async (name, ...clicks) => {
    await app.click(...clicks);
    await app.page.mouse.move(0, 0);
    await app.drawn();
    await look(name);
  };
  await app.visit();
  await show("opening");
  await show("more", "open-more");
  await show("legend", "close", "legend");
  await show("all verdicts", "close", "all-verdicts");
  await show("a picked process", "all-verdicts", "p2");
  await show("crash midway", "crash-midway");
  await app.click("close", "open-lessons");
  await app.button("open-lesson").first().waitFor();
  await show("lessons");
  await app.click("open-author");
  for (const summary of await app.find("summary").all()) await summary.click();
  await show("writing, with an error", "add-caption");
  await app.click("dismiss", "open-search", "search");
  await app.find("[data-verdict]").waitFor();
  await show("search");
  await show("branches", "tab Branches");
  await show("share", "open-share");
  await show("compare", "open-compare");
  await show("comparing", "compare leader-driven");
  await show("sharing a comparison", "open-share");
  await app.press("Escape", "Escape", "?");
  await show("keys");

  await app.open(SPLIT);
  await show("split");
  await show("why", "why");
  await show("swapped", "swap", "causes", "tab What if");
  await app.click("swap", "tab Text");
  await app.field("scenario").fill(`${SPLIT}crahs p1`);
  await app.alerts(/line/i);
  await show("text, with an error");

  await app.open(SPLIT);
  await show("an enlarged listing", "tab Variables", "enlarge");
  await show("editing a listing", "enlarge", "edit");
  const listing = app.find("[data-editor]");
  const book = await listing.inputValue();
  await listing.fill(book.replace("min(", "mni("));
  await app.alerts(/line/i);
  await show("a listing with an error");
  await listing.fill(book.replace("min(", "max("));
  await app.counts('[role="alert"]', 0);
  await show("an edited listing", "tab Variables");
  await show("new algorithm", "edit", "new-algorithm");
  await show("a skeleton", "new Consensus");
  await app.open(SPLIT, "&present");
  await app.press("i");
  await show("presenting a listing");

  await app.open(LOGGED);
  for (const tab of ["Logs", "Disk", "In flight", "What if"]) await show(`logged, ${tab}`, `tab ${tab}`);
  await show("instance", "tab Logs", "instance 1");
  await app.open(LOGGED, "&present");
  await show("presenting logs and disk");
  await app.open(story("total-order-forks"));
  await show("fork");
  await show("layers to replace", "tab What if");
  await show("stacks to compare with", "open-compare");
  await show("comparing logs", "open-compare", "compare logged-total-order");
  await app.open(story("total-order-forks"), "&compare=logged-total-order&present");
  await show("presenting two logs");
  await app.open(requests("total-order", 3, "wave"));
  await show("crash midway, with a choice of sends", "crash-midway");
  await app.open(mainLesson().text, "&scene=1&caption=6");
  await show("question", "choose");
  await show("sharing a lesson", "open-share");
  await app.page.evaluate(() => delete Navigator.prototype.clipboard);
  await show("copying by hand", "copy-link");
  await show("correcting a caption", "close", "open-lessons", "open-author", "caption 2");
  await show("a removed caption", "cancel-caption", "remove-caption 0");
  await app.open(mainLesson().text, "&scene=1&caption=8&present");
  await show("presenting a question");
  await app.open(challenges()[0].text);
  await show("challenge");
  await app.click("hint");
  await app.counts("[data-hint]", 1);
  await show("hint");
  await show("failed challenge", "suspect p2");
  await app.choose("processes", "4");
  await show("challenge left behind");
  await app.open("algorithm non-blocking-atomic-commit\npropose p1 commit\npropose p2 abort\n");
  await show("votes", "tab What if");
  await app.open(requests("leader-driven", 9, "crash p4", "partition p2", "suspect p3 p1", "wave"));
  await show("nine processes");

  await app.open("algorithm read-one-write-all\nwrite p1 5\nlater read p3\ndeliver p1 p2\nread p2\n");
  await show("a register", "p3");
  for (const [name, ...clicks] of [["verified", "open-search", "verify"], ["worst case", "open-more", "costs"]]) {
    await app.click(...clicks);
    await app.find('[data-job="done"]:visible').waitFor();
    await show(name);
  }
  await app.open(challenges()[0].text);
  await app.click("open-marking");
  await app.field("roster").fill(`Ada ${fragmentOf(challenges()[0].text)}`);
  await app.click("mark");
  await app.find('[data-job="done"]:visible').waitFor();
  await show("marking");
  await app.open(filesIn("static/exercises")[2].text);
  await show("exercise", "edit-answer");
}
