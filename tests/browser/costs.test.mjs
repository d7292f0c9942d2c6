// The table and plot of the worst case, from their worker.
import assert from "node:assert/strict";
import { pageTest } from "./app.mjs";

pageTest("the worst case fills in, and a cell opens its run", async (app) => {
  await app.open("algorithm hierarchical\npropose p1 1\npropose p2 2\npropose p3 3\n");
  await app.click("open-more");
  await app.click("costs");
  await app.counts('[data-job="done"]', 1);
  await app.counts(".worst .plot svg", 2);
  const four = app.page.locator(".worst table").first().locator("tr").nth(3);
  assert.deepEqual(await four.locator("th, td").allTextContents(), ["4", "12", "12", "12"]);

  await four.locator("button").first().click();
  await app.counts("[data-process][data-decision]", 4);
  await app.says(".costs", /^12 messages/);
  await app.counts(".worst table", 2);
});
