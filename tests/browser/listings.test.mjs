// Reading, changing and writing listings.
import assert from "node:assert/strict";
import { eventually, pageTest } from "./app.mjs";
import { requests, scenarioIn } from "./product.mjs";

const editor = (app) => app.find("[data-editor]");

/** Selects this stretch of the listing, and types over it. */
async function retype(app, old, typed) {
  await editor(app).evaluate((area, wanted) => {
    const start = area.value.indexOf(wanted);
    if (start < 0) throw new Error(`the listing has no ${wanted}`);
    area.focus();
    area.setSelectionRange(start, start + wanted.length);
  }, old);
  await app.page.keyboard.insertText(typed);
}

async function openEditor(app) {
  await app.click("edit");
  await app.find('script[id="editor.js"]').waitFor({ state: "attached" });
}

pageTest("one changed line of flooding is broken by the search, and its counterexample is stepped through", async (app) => {
  await app.visit();
  await app.click("edit");
  await retype(app, " ∧ receivedfrom[round] = receivedfrom[round − 1] do", " do");
  await app.counts(".coloured .changed", 1);
  await app.click("open-search");
  await app.field("crashes").fill("1");
  await app.field("false-suspicions").fill("0");
  await app.click("search");
  await app.counts('[data-verdict="violated"]', 1);
  await app.shows({ agreement: "violated", accuracy: "kept" });
  await app.says('[data-property="agreement"]', /edit/i);
  const last = await app.step();

  await app.click("watch", "tab Variables");
  for (let step = 3; step < last; step++) {
    await app.shows({ step, agreement: "holds" });
    await app.click("step");
  }
  await app.says('[data-line].changed[data-ran="true"]', /correct ⊆ receivedfrom\[round\] do/);
  await app.showsEndOf(await app.scenario());
  await app.click("edit", "revert");
  await app.shows({ agreement: "holds" });
});

pageTest("a smaller quorum in 5.6 splits leader-driven consensus with four processes", async (app) => {
  await app.open(requests("leader-driven", 4));
  await app.click("edit");
  await app.field("module").selectOption({ label: await app.find('[name="module"] option').filter({ hasText: "5.6" }).textContent() });
  await retype(app, "#(states) > N/2", "#(states) >= N/2");
  await retype(app, "#(accepted) > N/2", "#(accepted) >= N/2");
  await app.click("open-search", "search");
  await app.counts('[data-verdict="violated"]', 1);
  await app.shows({ "uniform-agreement": "violated" });
  const { processes } = await app.outcome();
  assert.ok(new Set(processes.map(({ decision }) => decision).filter((decision) => decision !== null)).size > 1);
});

pageTest("consensus from total order, typed from a skeleton, holds", async (app) => {
  await app.visit();
  await openEditor(app);
  await app.click("new-algorithm", "new Consensus");
  await eventually(async () => assert.match(await editor(app).inputValue(), /^Implements: Consensus, instance c\./m));
  await editor(app).evaluate((area) => area.setSelectionRange(area.value.indexOf("Uses"), area.value.length));
  const typed = [
    "Uses: TotalOrderBroadcast, instance tob.\n",
    "upon event <c, Init> do\ndecided := FALSE\n",
    "upon event <c, Propose | v> do\ntrigger <tob, Broadcast | v>\n",
    "upon event <tob, Deliver | p, v> do\nif not decided then\ndecided := TRUE\ntrigger <c, Decide | v>\n",
  ];
  for (const rule of typed) {
    await app.press("Shift+Tab");
    await app.page.keyboard.type(rule);
  }
  await app.click("open-search");
  await app.field("crashes").fill("1");
  await app.field("false-suspicions").fill("0");
  await app.click("search");
  await app.counts('[data-verdict="holds"]', 1);
  await app.runOut();
  await app.shows({ decisions: [1, 1, 1], termination: "holds" });
});

pageTest("the editor loads on first use, and indents, enters symbols and undoes", async (app) => {
  const fetched = [];
  app.page.on("request", (request) => fetched.push(request.url()));
  await app.visit();
  assert.deepEqual(fetched.filter((url) => url.includes("editor")), []);
  await openEditor(app);
  const book = await editor(app).inputValue();
  const added = async () => (await editor(app).inputValue()).slice(book.length);
  await app.press("Control+End");
  await app.page.keyboard.type("upon self \\in");
  await app.press("Tab");
  await app.page.keyboard.type(" ");
  await app.find("[data-symbol]").getByText("∅").click();
  await app.page.keyboard.type(" do\nhalt");
  assert.equal(await added(), "upon self ∈ ∅ do\n    halt");
  await eventually(() => assert.match(scenarioIn(app.page.url()), /upon self ∈ ∅ do\n {4}halt\nend listing/));
  await app.press("Shift+Tab");
  await app.alerts(/line \d+, column \d+/i);
  await app.press("Control+z");
  assert.equal(await added(), "upon self ∈ ∅ do\n    halt");
  await app.counts('[role="alert"]', 0);
  await app.press("Escape", "Tab");
  await app.counts("[data-editor]:focus", 0);
});

pageTest("an endless listing is an error at its step, and costs neither the page nor the text", async (app) => {
  await app.open(requests("flooding", 3, "round"));
  await app.click("edit");
  await retype(app, "    decision := v\n", "    while TRUE do round := round + 1\n");
  await app.alerts(/line \d+/);
  await app.counts(".coloured .faulty", 1);
  await app.reload();
  assert.match(await editor(app).inputValue(), /while TRUE do/);
  await app.click("revert");
  await app.shows({ decisions: [4, 4, 4] });
});

pageTest("endless recursion and the deepest nesting fit the browser's stack, in the page and in the search", async (app) => {
  const deep = `${"1 + (".repeat(25)}down(k + 1)${")".repeat(25)}`;
  await app.open(requests("flooding", 3, "round"));
  await app.click("edit");
  await retype(app, "    decision := v\n", "    decision := down(0)\n");
  await editor(app).fill(`${await editor(app).inputValue()}\nfunction down(k) is\n    return ${deep}\n`);
  await app.alerts(/cannot run line \d+/);
  await app.click("restart", "open-search", "search");
  await app.says("[data-verdict]", /cannot run/);
});

pageTest("the line that ran is brought into view, also while presenting, and the listing prints whole", async (app) => {
  const isInView = (line) => {
    const [inner, outer] = [line, line.parentElement].map((element) => element.getBoundingClientRect());
    return inner.top >= outer.top && inner.bottom <= outer.bottom + 1 && outer.bottom <= innerHeight;
  };
  const decides = () => app.find('[data-ran="true"]').filter({ hasText: "settle(min(" });
  await app.visit();
  await app.click("round");
  await eventually(async () => assert.ok(await decides().evaluate(isInView)));
  await app.page.evaluate(() => void (window.print = () => (window.printed = true)));
  await app.click("tab Variables", "print");
  await app.page.waitForFunction(() => window.printed);
  await app.page.emulateMedia({ media: "print" });
  assert.match(await app.find("body").innerText(), /^Algorithm 5\.1[^]*Decide \| v ⟩\s*$/);
  await app.page.emulateMedia({ media: "screen" });
  await app.page.evaluate(() => dispatchEvent(new Event("afterprint")));
  await app.press("p", "i");
  await eventually(async () => assert.ok(await decides().evaluate(isInView)));
});
