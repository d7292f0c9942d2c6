// Exercises, marking a class and the worst case, in the page and by the command.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

import { link } from "./inputs.mjs";
import { figure, judged, table } from "./report.mjs";
import { COMMAND, PATIENCE_MS, SEARCH_MS } from "./settings.mjs";
import { button, withTab } from "./tab.mjs";

const CLASS = 80;
const CLASS_MS = 60_000;
const ENDLESS = ["student :=", "while TRUE do spin := 0\n    student :="];
/** The exercises whose answer is written from nothing, each with a piece of its solution and a mistake in its place. */
const MISTAKES = {
  "01": ["        trigger ⟨ beb, Broadcast | [DATA, s, m] ⟩\n", ""],
  "02": ["> N/2", "> 0"],
  15: ["if ¬decided then", "if p = self then"],
  16: ["if v ≠ FAILED then values := values ∪ {v}", "values := {v}"],
  18: ["upon event ⟨ P, Crash | p ⟩ do announce(ABORT)", ""],
  19: ["    if v = ABORT then outcome := ABORT\n", ""],
};
/** @type {(keyof typeof MISTAKES)[]} */
const CLASSES = ["01", "02", 16, 18];
const COSTED = ["flooding", "paxos", "all-ack-uniform-broadcast", "read-impose-write-consult-majority", "total-order"];

/** The file of a folder whose name starts with this number. @param {string} folder @param {string | number} number */
function file(folder, number) {
  const url = new URL(`../../${folder}/`, import.meta.url);
  const name = readdirSync(url).find((name) => name.startsWith(`${number}`)) ?? "";
  return { name: name.replace(".txt", ""), text: readFileSync(new URL(name, url), "utf8") };
}

/** Milliseconds for the command to check a roster, and how many of its rows are solved. @param {string} set @param {string} roster */
function check(set, roster) {
  const folder = mkdtempSync(path.join(tmpdir(), "roundtable-"));
  const files = Object.entries({ "set.txt": set, "roster.csv": roster }).map(([name, text]) => {
    writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  });
  const start = performance.now();
  const { stdout } = spawnSync(COMMAND, ["check", "--json", ...files], { encoding: "utf8", maxBuffer: 2 ** 28 });
  const ms = performance.now() - start;
  rmSync(folder, { recursive: true });
  return { ms, solved: JSON.parse(stdout).rows.filter((/** @type {{ solved: boolean }} */ row) => row.solved).length };
}

/** Milliseconds from an action until the page has such an element. @param {import("./tab.mjs").Page} page @param {() => Promise<unknown>} act @param {string} selector */
async function until(page, act, selector) {
  const start = performance.now();
  await act();
  await page.waitForFunction((selector) => document.querySelector(selector), selector, { timeout: 10 * CLASS_MS });
  return performance.now() - start;
}

/** @param {import("./tab.mjs").Site} site */
export async function exercises(site) {
  const rows = [];
  for (const [number, [right, wrong]] of Object.entries(MISTAKES).sort()) {
    const [set, solution] = [file("static/exercises", number), file("tests/homework/answers", number).text];
    for (const [answer, isRight] of /** @type {const} */ ([[solution.replace(right, wrong), false], [solution, true]])) {
      const native = check(set.text, `Al,${link(answer)}`);
      if (native.solved !== Number(isRight)) throw new Error(`an answer to ${set.name} got another mark`);
      const ms = await withTab(site, link(set.text), async (page) => {
        await page.waitForSelector('[data-exercise="open"]');
        await page.click(button("edit-answer"));
        const typing = async () => {
          await page.fill(".code textarea", answer);
          await page.waitForFunction(() => document.querySelector('[data-exercise="marking"]'));
        };
        return until(page, typing, `[data-exercise="${isRight ? "solved" : "open"}"]`);
      });
      rows.push([`${set.name}, ${isRight ? "right" : "wrong"}`, figure(native.ms, "ms"), ...judged(ms, isRight ? SEARCH_MS : PATIENCE_MS, "ms")]);
    }
  }
  table(["An answer is marked", "Command", "Page, from the last key"], rows);
}

/** Three in four are right, since a proof takes longer than a counterexample. @param {import("./tab.mjs").Site} site */
export async function marking(site) {
  const rows = [];
  for (const number of CLASSES) {
    const [set, solution] = [file("static/exercises", number), file("tests/homework/answers", number).text];
    const handIn = (/** @type {unknown} */ _, /** @type {number} */ student) => {
      // A variable makes each a listing of its own.
      const own = solution.replace("Init ⟩ do\n", `Init ⟩ do\n    student := ${student}\n`);
      const [right, wrong] = [MISTAKES[number], ENDLESS][student % 8] ?? ["", ""];
      return `Student ${student},${link(own.replace(right, wrong))}\n`;
    };
    const roster = Array.from({ length: CLASS }, handIn).join("");
    const native = check(set.text, roster);
    if (native.solved !== (CLASS * 3) / 4) throw new Error(`${native.solved} have solved ${set.name}`);
    const ms = await withTab(site, link(set.text), async (page) => {
      await page.click(button("open-more"));
      await page.click(button("open-marking"));
      await page.fill('[name="roster"]', roster);
      return until(page, () => page.click(button("mark")), '[data-job="done"]');
    });
    rows.push([set.name, figure(native.ms, "ms"), ...judged(ms, CLASS_MS, "ms")]);
  }
  table([`A class of ${CLASS}`, "Command", "Page"], rows);
}

/** @param {import("./tab.mjs").Site} site */
export async function costs(site) {
  const rows = [];
  for (const name of COSTED) {
    const [input, start] = [`algorithm ${name}\n`, performance.now()];
    if (spawnSync(COMMAND, ["costs", "-"], { input }).status !== 0) throw new Error(`${name} has no table of costs`);
    const native = performance.now() - start;
    const ms = await withTab(site, link(input), async (page) => {
      await page.click(button("open-more"));
      return until(page, () => page.click(button("costs")), '[data-job="done"]');
    });
    rows.push([name, figure(native, "ms"), ...judged(ms, SEARCH_MS, "ms")]);
  }
  table(["The tables of the worst case", "Command", "Page"], rows);
}
