// Verify, in its worker.
import assert from "node:assert/strict";
import { pageTest } from "./app.mjs";
import { requests } from "./product.mjs";

pageTest("the tables fill in, and a broken cell opens its story beside the run", async (app) => {
  await app.visit();
  await app.click("open-search", "verify");
  await app.counts('[data-job="done"]', 1);
  assert.equal(await app.find('.results [data-result="holds"]').count(), 12);
  await app.button("open-story").first().click();
  await app.shows({ agreement: "violated", accuracy: "broken" });
  await app.counts('[data-job="done"]', 1);
  await app.click("return");
  await app.showsEndOf(requests("flooding"));
});

pageTest("Stop keeps the cells that are known", async (app) => {
  await app.open(requests("logged-total-order"));
  await app.click("edit", "verify");
  await app.find('[data-result="holds"]').first().waitFor();
  await app.click("stop-job");
  await app.counts('[data-job="stopped"]', 1);
  assert.ok((await app.find('[data-result="holds"]').count()) > 0);
});
