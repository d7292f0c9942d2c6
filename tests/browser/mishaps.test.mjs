// Bad links and bad luck: the page says what happened, stays usable and loses nothing.
import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { eventually, pageTest } from "./app.mjs";
import { fragmentOf, mainLesson, manyInstances, requests, scenarioIn, story } from "./product.mjs";

const packed = (text) => `#z=${deflateSync(text).toString("base64url")}`;

/** The opening run is on show, and goes on. */
async function isUsable(app) {
  await app.click("round");
  await app.shows({ decisions: [4, 4, 4] });
}

const BAD_LINKS = {
  "cut off in its text": [packed(story("flooding-slow-process")).slice(0, -30), /cut off/],
  "short of one character": [packed(story("flooding-slow-process")).slice(0, -1), /cut off/],
  "cut off before its text": ["#step=1", /cut off/],
  "cut off inside an escape": ["#scenario=algorithm%2", /cut off/],
  "that unpacks past the limit": [packed("#".repeat(50 << 20)), /1 MiB/],
  "with more than 1 MiB of text": [fragmentOf(`algorithm flooding\nsay ${"x".repeat(1 << 20)}`), /1 MiB/],
  "with a mistyped keyword": [fragmentOf("algorithm flooding\ncrahs p1"), /line 2\b.*crash/i],
  "with too many processes": [fragmentOf("algorithm flooding\nprocesses 13"), /line 2\b.*12/i],
  "with a step that cannot happen": [fragmentOf("algorithm flooding\ndeliver p1 p2"), /line 2\b/i],
};
for (const [name, [fragment, cause]] of Object.entries(BAD_LINKS)) {
  pageTest(`a link ${name} gets a clear message`, async (app) => {
    await app.visit(fragment);
    await app.alerts(cause);
    await isUsable(app);
  });
}

pageTest("a bad link pasted over a run leaves that run", async (app) => {
  await app.open(story("flooding-slow-process"));
  await app.paste("#z=eJxNjkEO");
  await app.alerts(/cut off/);
  await app.showsEndOf(story("flooding-slow-process"));
});

const BAD_STORAGE = {
  full: () => {
    for (let size = 1 << 22, key = 0; size >= 1; ) {
      try {
        sessionStorage.setItem(`filler ${key++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  },
  blocked: () => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["sessionStorage", "localStorage"]) Object.defineProperty(window, name, { get });
  },
};
for (const [name, prepare] of Object.entries(BAD_STORAGE)) {
  pageTest(`${name} storage is reported, and the address still keeps the run`, { prepare }, async (app) => {
    await app.visit();
    await app.click("theme");
    await isUsable(app);
    await app.alerts(/storage/);
    // The warning may have come after an earlier click, and the address follows only after a pause.
    await eventually(() => assert.match(scenarioIn(app.page.url()), /round/));
    await app.reload();
    await app.shows({ decisions: [4, 4, 4] });
  });
}

pageTest("damaged storage does not keep the page from opening", async (app) => {
  const branch = { name: "", text: "nonsense", cursor: { scene: 9, step: 9, caption: 9 }, origin: null, is_lesson: false };
  const saved = (current) => JSON.stringify({ version: 1, branches: [branch], current, fragments: ["", ""] });
  for (const damaged of ["{", "null", '{"version":99}', saved(0), saved(7)]) {
    await app.visit();
    await app.page.evaluate((runs) => addEventListener("pagehide", () => sessionStorage.setItem("roundtable:runs", runs)), damaged);
    await app.reload();
    await isUsable(app);
  }
});

const BAD_CLIPBOARDS = {
  refused: () => (navigator.clipboard.writeText = () => Promise.reject(new DOMException("Denied", "NotAllowedError"))),
  missing: () => delete Navigator.prototype.clipboard,
};
for (const [name, prepare] of Object.entries(BAD_CLIPBOARDS)) {
  pageTest(`a ${name} clipboard is reported, and the link is there to copy by hand`, { prepare }, async (app) => {
    await app.visit();
    await app.click("open-share", "copy-link");
    await app.alerts(/clipboard/);
    assert.equal(await app.scenario(), requests("flooding"));
    await isUsable(app);
  });
}

const BAD_WORKERS = {
  "is refused": (page) =>
    page.addInitScript(() => {
      window.Worker = function () {
        throw new DOMException("Refused", "SecurityError");
      };
    }),
  "cannot be fetched": (page) => page.route("**/worker*", (route) => route.abort()),
  "has a damaged script": (page) => page.route("**/worker*.js", (route) => route.fulfill({ body: "<html>" })),
  "has damaged code": (page) => page.route("**/worker*.wasm", (route) => route.fulfill({ body: "<html>" })),
};
for (const [name, sabotage] of Object.entries(BAD_WORKERS)) {
  pageTest(`a worker that ${name} is reported, and gives no verdict`, { expected: /ERR_FAILED|Unexpected token '<'/ }, async (app) => {
    await sabotage(app.page);
    await app.visit();
    await app.click("open-search", "search");
    await app.alerts(/search|worker/i);
    await app.counts("[data-verdict]", 0);
    await isUsable(app);
  });
}

pageTest("a lesson that cannot be fetched is reported, and opens on a second try", { expected: /ERR_FAILED/ }, async (app) => {
  await app.visit();
  await app.page.route("**/lessons/*", (route) => route.abort(), { times: 1 });
  await app.click("open-lessons", `open-lesson lessons/${mainLesson().name}`);
  await app.alerts(/lesson/);
  await app.click(`open-lesson lessons/${mainLesson().name}`);
  await app.counts("[data-caption]", 1);
});

pageTest("a page whose code cannot be fetched says so", { expected: /ERR_FAILED|Failed to fetch/ }, async (app) => {
  await app.page.route("**/*.wasm", (route) => route.abort());
  await app.page.goto(app.url);
  await eventually(async () => assert.match(await app.find("body").innerText(), /\w/));
});

pageTest("after a panic the page says so, and offers the run's text", { expected: /unreachable|panicked|Provoked/ }, async (app) => {
  await app.visit();
  await app.click("p1", "slow", "suspect-all");
  await app.shows({ step: 6 });
  await app.page.evaluate(() => {
    Node.prototype.insertBefore = Node.prototype.appendChild = Node.prototype.removeChild = () => {
      throw new DOMException("Provoked", "NotFoundError");
    };
  });
  await app.press("r");
  await app.find('#rescue[role="alert"]').waitFor();
  const text = await app.find("#rescue textarea").inputValue();
  assert.equal(text, requests("flooding", 3, "slow p1", "suspect p2 p1", "suspect p3 p1", "round"));
  await app.shoot("rescue");
  await app.reload();
  await app.click("tab Text");
  await app.field("scenario").fill(text);
  await app.showsEndOf(text);
});

const LONG = manyInstances(1_500, 5);

pageTest("a very long run is played out in slices, between which the page answers", async (app) => {
  await app.visit();
  await app.page.evaluate(() => {
    window.progress = new Set();
    const note = () => document.querySelector("[aria-busy=true]") && window.progress.add(document.querySelector("footer").textContent);
    setInterval(note, 0);
  });
  await app.paste(packed(LONG));
  await app.page.waitForFunction(() => document.querySelector("[data-log]") && !document.querySelector("[aria-busy=true]"));
  const last = await app.step();
  assert.ok(last > 50_000, `only ${last} steps`);
  assert.ok((await app.page.evaluate(() => window.progress.size)) > 3);
  await app.click("back");
  await app.shows({ step: last - 1, "total-order": "holds" });
  await app.press("Home");
  await app.shows({ step: 0 });
});

pageTest("Escape stops a very long run, and leaves the one before", async (app) => {
  // With the page's clock at a standstill, the run cannot get past its first slice.
  await app.takeOverTheClock();
  await app.visit();
  await app.page.clock.pauseAt(Date.now() + 3_600_000);
  await app.paste(packed(LONG));
  await app.counts('[aria-busy="true"]', 1);
  await app.press("Escape");
  await app.page.clock.resume();
  await app.counts('[aria-busy="true"]', 0);
  await isUsable(app);
});

pageTest("a run past the limit on steps is refused by name", async (app) => {
  await app.visit(packed(`algorithm flooding\n${"slow p1\nheal\n".repeat(10)}${"heal\n".repeat(200_000)}`));
  await app.alerts("200,000");
  await isUsable(app);
});

pageTest("while its code is on the way, the page shows the opening stage, but not under a link", async (app) => {
  await app.page.route("**/page-*.wasm", () => {});
  await app.page.goto(app.url, { waitUntil: "domcontentloaded" });
  await app.says("#stage", "p1{4}");
  await app.page.goto(`${app.url}?again${fragmentOf(story("total-order-forks"))}`, { waitUntil: "domcontentloaded" });
  await app.counts("#stage svg", 0);
});
