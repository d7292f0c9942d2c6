// What is under test, the built site and the command, and the files that the tests feed to them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { inflateSync } from "node:zlib";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const DIST = path.resolve(process.env.ROUNDTABLE_DIST ?? path.join(ROOT, "dist"));
const COMMAND = path.resolve(process.env.ROUNDTABLE_COMMAND ?? path.join(ROOT, "target/debug/roundtable"));

export const ALGORITHMS = [
  "flooding",
  "hierarchical",
  "flooding-uniform",
  "hierarchical-uniform",
  "leader-driven",
  "logged-leader-driven",
  "total-order",
  "logged-total-order",
];

/** A start in each of the other families, and two stacks with a layer that is not the usual one. */
export const OTHER_FAMILIES = [
  "algorithm waiting-causal-broadcast\nusing ReliableBroadcast all-ack-uniform-broadcast\nbroadcast p1 a\nlater broadcast p2 b\n",
  "algorithm total-order\nconsensus paxos\nbroadcast p1 a\nbroadcast p2 b\n",
  "algorithm majority-voting\nwrite p1 5\nlater read p2\nlater read p3\n",
  "algorithm read-impose-write-consult-majority\nwrite p1 5\nwrite p2 6\nlater read p3\n",
  "algorithm non-blocking-atomic-commit\npropose p1 commit\npropose p2 commit\npropose p3 abort\n",
  "algorithm terminating-reliable-broadcast\nbroadcast p1 a\n",
  "algorithm group-membership\ncrash p3\n",
];

/** The files of a folder that end so, as `{ name, file, text }`. */
export function filesIn(folder, ending = ".txt") {
  const names = readdirSync(path.resolve(ROOT, folder)).filter((name) => name.endsWith(ending));
  assert.ok(names.length > 0, `${folder} has no ${ending} files`);
  return names.sort().map((name) => {
    const file = path.resolve(ROOT, folder, name);
    return { name, file, text: readFileSync(file, "utf8") };
  });
}

export const story = (name) => readFileSync(path.join(ROOT, "tests/stories", `${name}.txt`), "utf8");
export const lessons = () => filesIn(path.join(DIST, "lessons"));
export const challenges = () => filesIn(path.join(DIST, "challenges"));
export const mainLesson = () => lessons().find(({ name }) => name.startsWith("03"));

/** A scenario in which each process has made one request, and then these lines. */
export function requests(algorithm, processes = 3, ...lines) {
  const request = (rank) =>
    algorithm.includes("total-order") ? `broadcast p${rank} ${"abcdefghijkl"[rank - 1]}` : `propose p${rank} ${[4, 7][rank - 1] ?? rank + 6}`;
  const made = Array.from({ length: processes }, (_, index) => request(index + 1));
  return [`algorithm ${algorithm}`, `processes ${processes}`, ...made, ...lines, ""].join("\n");
}

/** A total-order run in which that many entries are ordered, an instance for each. */
export function manyInstances(count, processes = 3) {
  const turns = Array.from({ length: count }, (_, index) => `broadcast p${(index % processes) + 1} m${index}\nrun\n`);
  return `algorithm total-order\nprocesses ${processes}\n${turns.join("")}`;
}

/** The captions of a scenario, as `{ text, choices, answer }`. */
export function captionsOf(scenario) {
  const captions = [];
  for (const [, keyword, text] of scenario.matchAll(/^(say|ask|option|answer) (.*)$/gm)) {
    if (keyword === "say" || keyword === "ask") captions.push({ text, choices: [] });
    else captions.at(-1).choices.push(text);
    if (keyword === "answer") captions.at(-1).answer = text;
  }
  return captions;
}

/** A clicker shows a question's answer before it moves on. */
export const pressesToLeave = ({ choices }) => (choices.length > 0 ? 2 : 1);

export const fragmentOf = (scenario) => `#scenario=${encodeURIComponent(scenario)}`;
export const scenarioIn = (link) => inflateSync(Buffer.from(link.match(/[#&]z=([\w-]+)/)[1], "base64url")).toString();

export function roundtable(args, input = "") {
  const result = spawnSync(COMMAND, args, { input, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ifError(result.error);
  return result;
}

/** What `roundtable run --json` says of a scenario, in the form of `readOutcome`. */
export function nativeOutcome(scenario) {
  const { status, stdout, stderr } = roundtable(["run", "-", "--json"], scenario);
  assert.ok(status === 0 || status === 1, `${stderr}\n${scenario}`);
  return outcomeIn(JSON.parse(stdout));
}

export function outcomeIn({ processes, in_flight, properties, assumptions, steps, messages_sent, bytes_stored }) {
  const process = ({ id, up, decision, log }) =>
    log ? { id, up, log: log.map(({ text }) => text) } : { id, up, decision: decision === undefined || decision === null ? null : isNaN(decision) ? decision : Number(decision) };
  const links = [...new Set(in_flight.map(({ from, to }) => `${from}>${to}`))].sort();
  return { processes: processes.map(process), links, properties, assumptions, steps, messages_sent, bytes_stored };
}

/** Runs in the page: the outcome on show, read from the handles that scripts may rely on. */
export function readOutcome() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const statuses = (kind) => Object.fromEntries(all(`[data-${kind}]`).map((row) => [row.dataset[kind], row.dataset.status]));
  const process = ({ dataset: { process: id, up, decision } }) =>
    document.querySelector("[data-log]")
      ? { id, up: up === "true", log: all(`[data-log="${id}"] [data-entry]`).map((entry) => entry.textContent) }
      : { id, up: up === "true", decision: decision === undefined ? null : isNaN(decision) ? decision : Number(decision) };
  const cost = (unit) => Number(document.querySelector(".costs")?.textContent.replaceAll(",", "").match(`(\\d+) ${unit}`)?.[1] ?? 0);
  return {
    processes: all("[data-process]").map(process),
    links: [...new Set(all("[data-message]").map(({ dataset }) => `${dataset.from}>${dataset.to}`))].sort(),
    properties: statuses("property"),
    assumptions: statuses("assumption"),
    steps: Number(document.querySelector("[data-step]")?.dataset.step),
    messages_sent: cost("message"),
    bytes_stored: cost("byte"),
  };
}

/** An outcome without the orders, which the stored samples are too old to have. */
export function asStored({ properties, ...rest }) {
  const stored = Object.entries(properties).filter(([name]) => !["fifo-order", "causal-order"].includes(name));
  return { ...rest, properties: Object.fromEntries(stored) };
}
