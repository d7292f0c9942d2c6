// Verify, in the page and by the command, on the library's listings with and without a planted bug.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { link } from "./inputs.mjs";
import { figure, judged, median, sample, table } from "./report.mjs";
import { COMMAND, PATIENCE_MS } from "./settings.mjs";
import { button, withTab } from "./tab.mjs";

const TABLE_MS = 5000;
const BUGS = [
  ["flooding", " ∧ receivedfrom[round] = receivedfrom[round − 1]", ""],
  ["eager-reliable-broadcast", "trigger ⟨ beb, Broadcast | [DATA, origin, m] ⟩", ""],
  ["majority-voting", "#(acks) > N/2", "#(acks) = N"],
  ["two-phase-commit", "if v = COMMIT then", "if v ≠ ⊥ then"],
  ["paxos", "b = ballot ∧ phase = PREPARING", "phase = PREPARING"],
];
const SOUND = [
  "flooding",
  "hierarchical-uniform",
  "leader-driven",
  "rotating-coordinator",
  "paxos",
  "lazy-reliable-broadcast",
  "all-ack-uniform-broadcast",
  "read-impose-write-majority",
  "non-blocking-atomic-commit",
  "total-order",
];

/** With a variable more, so that it is interpreted as a student's would be. @param {string} name */
const listing = (name) =>
  readFileSync(new URL(`../../src/listing/library/${name}.txt`, import.meta.url), "utf8").replace(
    /(, Init ⟩ do)\n/,
    "$1\n    mine := 0\n",
  );

/**
 * Milliseconds from the click until the promises' table has a broken cell, or else until it is no longer being filled
 * in for two or three processes.
 * @param {import("./tab.mjs").Site} site @param {string} text @param {boolean} isBroken
 */
const inThePage = (site, text, isBroken) =>
  withTab(site, link(text), async (page) => {
    await page.click(button("edit"));
    return page.evaluate(
      async ({ verify, isBroken }) => {
        const has = (/** @type {string} */ selector) => document.querySelector(selector) !== null;
        const doing = () => document.querySelector(".job .lead")?.textContent ?? "";
        const isThere = () => (isBroken ? has('.row + .results [data-result="violated"]') : doing().startsWith("Lifting"));
        const start = performance.now();
        /** @type {HTMLElement} */ (document.querySelector(verify)).click();
        while (!isThere() && !has('[data-job]:not([data-job="running"])')) await new Promise(requestAnimationFrame);
        return performance.now() - start;
      },
      { verify: button("verify"), isBroken },
    );
  });

/** @param {import("./tab.mjs").Site} site @param {string} name @param {string} text @param {boolean} isBroken */
async function row(site, name, text, isBroken) {
  const start = performance.now();
  const { status } = spawnSync(COMMAND, ["verify", "-"], { input: text });
  const whole = performance.now() - start;
  if (status !== Number(isBroken)) throw new Error(`verifying ${name} exited with ${status}`);
  const ms = median(await sample(3, () => inThePage(site, text, isBroken)));
  return [name, figure(whole, "ms"), ...judged(ms, isBroken ? PATIENCE_MS : TABLE_MS, "ms")];
}

/** @param {import("./tab.mjs").Site} site */
export async function verify(site) {
  const broken = [];
  const sound = [];
  for (const [name, old, changed] of BUGS) broken.push(await row(site, name, listing(name).replace(old, changed), true));
  table(["Verify: a planted bug", "The whole command", "Page: first counterexample"], broken);
  for (const name of SOUND) sound.push(await row(site, name, listing(name), false));
  table(["Verify: a sound listing", "The whole command", "Page: table for three processes"], sound);
}
