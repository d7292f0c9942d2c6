// Choosing algorithms and layers, and the library that comes on first use.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { eventually, pageTest, scratch } from "./app.mjs";
import { DIST, ROOT, captionsOf, challenges, fragmentOf, lessons, mainLesson, requests } from "./product.mjs";

const LIBRARY = /\/library\.txt/;
const REFUSED = { expected: /Failed to load resource/ };
const PAXOS = requests("paxos", 3, "run");
const ORDERED = "algorithm total-order\nbroadcast p1 a\nrun\n";

/** The requests for the library from now on. */
function watch(app) {
  const asked = [];
  app.page.on("request", (request) => LIBRARY.test(request.url()) && asked.push(request.url()));
  return asked;
}

pageTest("the menu has the chapters in order, and every title fits a phone", { viewport: { width: 390, height: 844 } }, async (app) => {
  await app.open(ORDERED);
  const groups = await app.find("[name=algorithm] optgroup").evaluateAll((all) => all.map((it) => `${it.label} ${it.children.length}`));
  assert.deepEqual(groups, ["Broadcast 9", "Registers 5", "Consensus 8", "Total order 2", "Commit and membership 4"]);
  const tooWide = await app.find("[name=algorithm], [name=over]").evaluateAll((menus) =>
    menus.flatMap((menu) => {
      const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font: getComputedStyle(menu).font });
      return [...menu.options].map(({ text }) => text).filter((text) => pen.measureText(text).width > menu.clientWidth - 36);
    }),
  );
  assert.deepEqual(tooWide, []);
  assert.equal(await app.page.evaluate(() => document.documentElement.scrollWidth), 390);
});

pageTest("the library is not in the page's code, and is asked for once, on first use", async (app) => {
  const code = readFileSync(path.join(DIST, readdirSync(DIST).find((name) => /^page-.*\.wasm$/.test(name))));
  const start = (name) => readFileSync(path.join(ROOT, `src/listing/library/${name}.txt`)).subarray(0, 200);
  assert.deepEqual(["flooding", "paxos", "majority-voting"].map((name) => code.includes(start(name))), [true, false, false]);

  const asked = watch(app);
  await app.visit();
  await app.choose("algorithm", "total-order");
  await app.choose("over", "leader-driven");
  await app.holds("over", "leader-driven");
  await app.click("open-lessons", "main-lecture");
  await app.showsCaption(captionsOf(mainLesson().text)[0].text);
  assert.equal(asked.length, 0);
  for (const algorithm of ["majority-voting", "two-phase-commit"]) {
    await app.choose("algorithm", algorithm);
    await app.holds("algorithm", algorithm);
  }
  assert.equal(asked.length, 1);
});

pageTest("a link, a reload and a frame each wait for the library", async (app, t) => {
  await app.open(PAXOS, "&compare=rotating-coordinator");
  await app.holds("compared", "rotating-coordinator");
  await app.click("close-compare");
  await app.reload();
  await app.showsEndOf(PAXOS);
  const [framed] = await app.embed(t, `<iframe src="${app.url}${fragmentOf(PAXOS)}" width="1200" height="700"></iframe>`);
  await framed.showsEndOf(PAXOS);
});

pageTest("a choice that cannot load says so, changes nothing, and can be tried again", REFUSED, async (app) => {
  await app.open(requests("flooding", 3, "run"));
  await app.page.route(LIBRARY, (route) => route.abort(), { times: 1 });
  await app.choose("algorithm", "paxos");
  await app.alerts("could not be loaded");
  await app.holds("algorithm", "flooding");
  await app.click("retry");
  await app.showsEndOf(PAXOS);
  await app.holds("algorithm", "paxos");
  await app.counts('[role="alert"]', 0);
});

pageTest("a page that cannot load its library keeps its link and its branches", REFUSED, async (app) => {
  await app.open(requests("flooding", 3, "run"));
  await app.choose("algorithm", "paxos");
  await app.showsEndOf(PAXOS);
  await app.reload();
  const kept = () => app.page.evaluate(() => [location.hash, sessionStorage.getItem("roundtable:runs")]);
  // A portal that answers every request with its own page is a failure too.
  await app.page.route(LIBRARY, (route) => route.fulfill({ body: "<h1>Sign in</h1>" }), { times: 2 });
  await app.page.reload();
  await app.alerts("could not be loaded");
  const before = await kept();
  await app.press("ArrowRight", "n");
  await app.page.reload();
  await app.alerts("could not be loaded");
  assert.deepEqual(await kept(), before);
  await app.click("retry");
  await app.showsEndOf(PAXOS);
  await app.click("return");
  await app.holds("algorithm", "flooding");
});

pageTest("the single file has the library, offline", { offline: true }, async (app, t) => {
  const file = path.join(scratch(t), "week 5.html");
  copyFileSync(path.join(DIST, "roundtable.html"), file);
  app.url = pathToFileURL(file).href;
  await app.open(PAXOS);
  await app.showsEndOf(PAXOS);
  await app.visit();
  await app.choose("algorithm", "majority-voting");
  await app.holds("algorithm", "majority-voting");
  assert.match(await app.scenario(), /^write p1 5 .*\nlater read p2 /m);
});

pageTest("a consensus that was just written goes beneath total order, beside Paxos", async (app) => {
  await app.visit();
  await app.click("edit", "new-algorithm", "new Consensus");
  const editor = app.find("[data-editor]");
  await eventually(async () => assert.match(await editor.inputValue(), /My algorithm/));
  const skeleton = await editor.inputValue();
  await editor.fill(skeleton.replace("My algorithm", "Dictator").replace(/\/\/ Act on.*/, "if p = p1 then trigger ⟨ c, Decide | v ⟩"));
  await app.says("[name=algorithm] option:checked", "Dictator");
  await app.paste(fragmentOf(ORDERED));
  await app.choose("over", { label: "over Dictator (yours)" });
  await app.holds("over", "own-1");
  await app.shows({ logs: ["a", "a", "a"] });
  await app.click("open-compare", "compare total-order/paxos");
  await app.holds("compared-over", "paxos");
  await app.choose("compared-over", "leader-driven");
  await app.holds("compared-over", "leader-driven");
  await app.reload();
  await app.holds("over", "own-1");
  await app.holds("compared-over", "leader-driven");
});

pageTest("a layer is replaced from the view of the layers, or written anew there", async (app) => {
  await app.open("algorithm waiting-causal-broadcast\nbroadcast p1 a\nrun\n");
  await app.click("tab Layers", "replace-layer");
  const layer = app.find('[data-using="ReliableBroadcast"] select');
  await layer.selectOption("majority-ack-uniform-broadcast");
  await app.counts('[data-assumption="majority"]', 1);
  await app.shows({ logs: ["a", "a", "a"] });
  await layer.selectOption("new");
  await app.counts("[data-editor]:focus", 1);
  await app.shows({ logs: ["", "", ""], validity: "violated" });
});

pageTest("a vote is changed under What if", async (app) => {
  await app.open(requests("flooding", 3, "run"));
  await app.choose("algorithm", "non-blocking-atomic-commit");
  await app.counts('[data-decision="COMMIT"]', 3);
  await app.click("tab What if");
  await app.find('[data-voter="p2"] select').selectOption("abort");
  await app.counts('[data-decision="ABORT"]', 3);
});

pageTest("every lesson and challenge is under its chapter, with the number of its file", async (app) => {
  await app.visit();
  await app.click("open-lessons");
  await app.counts('[data-action="open-lesson"]', lessons().length + challenges().length);
  assert.deepEqual(await app.find(".chapter:has(.shelf) h2").allTextContents(), ["Broadcast", "Registers", "Consensus", "Total order", "Commit and membership"]);
  const numbers = await app.find(".shelf li").evaluateAll((all) => all.map((it) => [it.value, Number(it.firstChild.dataset.target.match(/\d+/)[0])]));
  assert.deepEqual(numbers.filter(([shown, file]) => shown !== file), []);
});
