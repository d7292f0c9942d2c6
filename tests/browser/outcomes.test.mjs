// The page and the command agree, on today's stories and on what earlier releases wrote.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { pageTest } from "./app.mjs";
import { ROOT, filesIn, fragmentOf, outcomeIn, requests, story } from "./product.mjs";

pageTest("every story ends in the page as it does in the command", async (app, t) => {
  await app.visit();
  for (const { name, text } of filesIn("tests/stories")) {
    await t.test(name, async () => {
      await app.paste(fragmentOf(text));
      await app.showsEndOf(text);
    });
  }
});

pageTest("a link opens at the step that it names", async (app) => {
  await app.open(story("flooding-slow-process"), "&step=3");
  await app.showsEndOf(requests("flooding"));
});

pageTest("the links of every release open to the same outcome", async (app, t) => {
  const releases = readdirSync(path.join(ROOT, "tests/fixtures"), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  assert.ok(releases.length > 0);
  for (const { name: release } of releases) {
    for (const { name, file, text } of filesIn(`tests/fixtures/${release}`, ".link")) {
      await t.test(`${release}/${name}`, async () => {
        await app.visit(text);
        await app.showsStoredOutcome(outcomeIn(JSON.parse(readFileSync(file.replace(/\.\w+\.link$/, ".json"), "utf8"))));
      });
    }
  }
});
