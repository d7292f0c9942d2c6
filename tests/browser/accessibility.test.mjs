// No axe-core violation on any screen, in either theme.
import assert from "node:assert/strict";
import axe from "axe-core";
import { pageTest } from "./app.mjs";
import { visitEveryScreen } from "./screens.mjs";

async function violations(app) {
  if (!(await app.page.evaluate(() => "axe" in window))) await app.page.evaluate(axe.source);
  const results = await app.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }).then((all) => all.violations));
  return results.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)} (${nodes[0].failureSummary.replace(/\s+/g, " ")})`);
}

for (const colorScheme of ["light", "dark"]) {
  pageTest(`every screen passes axe in the ${colorScheme} theme`, { colorScheme }, async (app) => {
    const found = [];
    await visitEveryScreen(app, async (screen) => {
      await app.shoot(`${colorScheme} ${screen}`);
      found.push(...(await violations(app)).map((violation) => `${screen}: ${violation}`));
    });
    assert.ok(found.length === 0, found.join("\n"));
  });
}

pageTest("axe does notice a button without a name", async (app) => {
  await app.visit();
  await app.button("step").evaluate((button) => (button.textContent = button.title = ""));
  assert.match((await violations(app)).join("\n"), /button-name/);
});
