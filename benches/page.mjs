// Times the built page in Chromium, and the built command, and prints Markdown tables.
// Usage: node benches/page.mjs [SECTION]…   The method is in docs/performance.md.
import { existsSync } from "node:fs";
import { cpus } from "node:os";

import { launch, serve } from "../tests/browser/harness.mjs";
import { click } from "./page/click.mjs";
import { commandLine } from "./page/command.mjs";
import { features, search } from "./page/features.mjs";
import { growth, leak, limits } from "./page/growth.mjs";
import { costs, exercises, marking } from "./page/homework.mjs";
import { peer } from "./page/peer.mjs";
import { refusals } from "./page/refusals.mjs";
import { COMMAND, DIST, SEED } from "./page/settings.mjs";
import { verify } from "./page/verify.mjs";

/** @type {Record<string, (site: import("./page/tab.mjs").Site) => void | Promise<void>>} */
const SECTIONS = { peer, click, features, search, verify, exercises, marking, costs, command: commandLine, growth, limits, refusals, leak };

const asked = process.argv.slice(2);
const faults = [
  ...asked
    .filter((name) => !Object.hasOwn(SECTIONS, name))
    .map((name) => `there is no section "${name}"; there are ${Object.keys(SECTIONS).join(", ")}`),
  ...[DIST, COMMAND].filter((path) => !existsSync(path)).map((path) => `${path} is missing; ./x bench builds it`),
];
if (faults.length > 0) {
  console.error(faults.join("\n"));
  process.exit(2);
}

const [server, browser] = await Promise.all([serve(DIST, "/"), launch()]);
try {
  console.log(`Chromium ${browser.version()}, ${cpus().length} cores (${cpus()[0]?.model}), seed ${SEED}.\n`);
  for (const name of asked.length > 0 ? asked : Object.keys(SECTIONS)) {
    await SECTIONS[name]({ browser, url: server.url });
  }
} finally {
  await browser.close();
  await server.close();
}
