// Scenarios made from the seed: random requests, crashes, recoveries and orders of delivery.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";

import { COMMAND, SEED } from "./settings.mjs";

/** @typedef {{ name: string, algorithm: string, processes: number, steps: number, text: string }} Input */

/** Runs the command with a scenario on its standard input. @param {string[]} words @param {string} input */
export const roundtable = (words, input) =>
  execFileSync(COMMAND, words, { input, stdio: "pipe", encoding: "utf8", maxBuffer: 2 ** 29 });

/** Infinity if that is past the limit. @param {string} text @returns {number} */
function stepsOf(text) {
  try {
    return JSON.parse(roundtable(["run", "-", "--json"], text)).steps;
  } catch (error) {
    if (String(error).includes("200,000 steps")) return Infinity;
    throw error;
  }
}

/** The fragment of a short link. @param {string} text @param {number} [step] the last if omitted */
export const link = (text, step) =>
  `#${step === undefined ? "" : `step=${step}&`}z=${deflateSync(text).toString("base64url")}`;

/** Whole numbers below a bound, the same for the same seed and purpose. @param {string} purpose */
export function dice(purpose) {
  let rolls = 0;
  return (/** @type {number} */ bound) =>
    createHash("sha256").update(`${SEED} ${purpose} ${rolls++}`).digest().readUInt32LE() % bound;
}

/** @param {ReturnType<typeof dice>} roll */
const word = (roll) => String.fromCharCode(...Array.from({ length: 3 + roll(6) }, () => 97 + roll(26)));

/** @param {string} algorithm @param {number} processes @param {ReturnType<typeof dice>} roll */
const setup = (algorithm, processes, roll) =>
  `algorithm ${algorithm}\nprocesses ${processes}\norder random ${roll(1_000_000)}\n`;

/** @param {string} algorithm @param {number} processes @param {string} text @returns {Input} */
function input(algorithm, processes, text) {
  const steps = stepsOf(text);
  return { name: `${algorithm}, ${processes} processes, ${steps.toLocaleString("en")} steps`, algorithm, processes, steps, text };
}

/** Every process has made a request, and nothing is delivered yet. @param {string} algorithm @param {number} processes */
export function opening(algorithm, processes) {
  const roll = dice(`opening ${algorithm} ${processes}`);
  const request = (/** @type {number} */ p) =>
    algorithm.endsWith("total-order") ? `broadcast p${p} ${word(roll)}\n` : `propose p${p} ${roll(100)}\n`;
  const requests = Array.from({ length: processes }, (_, index) => request(index + 1));
  return input(algorithm, processes, setup(algorithm, processes, roll) + requests.join(""));
}

/** One consensus to its end, with an early crash of p1. @param {string} algorithm @param {number} processes */
export function shortRun(algorithm, processes) {
  const before = 1 + dice("short")(processes);
  return input(algorithm, processes, `${opening(algorithm, processes).text}step ${before}\ncrash p1\nrun\n`);
}

/**
 * A total-order run of exactly this many steps, which ends with messages in flight.
 * @param {string} algorithm @param {number} processes @param {number} steps
 */
export function longRun(algorithm, processes, steps) {
  const roll = dice(`long ${algorithm} ${processes}`);
  const broadcast = () => `broadcast p${1 + roll(processes)} ${word(roll)}\n`;
  const episode = () => {
    const p = `p${1 + roll(processes)}`;
    const fault = algorithm.startsWith("logged") && roll(16) === 0 ? `crash ${p}\nstep ${1 + roll(20)}\nrecover ${p}\n` : "";
    return `${broadcast()}step ${1 + roll(20)}\n${broadcast()}${fault}run\n`;
  };
  const episodes = (/** @type {number} */ count) => Array.from({ length: count }, episode).join("");

  const goal = steps - 2;
  let [text, done, each, most] = [setup(algorithm, processes, roll), 0, 0, Infinity];
  // Episodes vary in length. Add nearly as many as should fit, fewer if they do not, and finish by counting.
  while (done < goal) {
    const room = goal - done;
    const count = Math.min(most, each ? Math.floor((0.9 * room) / each) : 8);
    const more = count > 0 ? episodes(count) : broadcast() + (room > 1 ? `step ${room - 1}\n` : "");
    const reached = stepsOf(text + more);
    if (reached > goal) most = count >> 1;
    else [text, done, each] = [text + more, reached, count > 0 ? (reached - done) / count : each];
  }
  const made = input(algorithm, processes, text + broadcast() + broadcast());
  if (made.steps !== steps) throw new Error(`wanted ${steps} steps, and made ${made.name}`);
  return made;
}

/** Spreads comments through an input until its text has this size. @param {Input} run @param {number} bytes */
export function padded(run, bytes) {
  const [roll, lines] = [dice("padding"), run.text.trimEnd().split("\n")];
  const vocabulary = Array.from({ length: 500 }, () => word(roll));
  const width = Math.floor((bytes - run.text.length) / lines.length);
  const comment = () => {
    let text = " #";
    while (text.length < width) text += ` ${vocabulary[roll(vocabulary.length)]}`;
    return text.slice(0, width);
  };
  return { ...run, text: lines.map((line) => `${line}${comment()}\n`).join("").padEnd(bytes, "#") };
}

/** The inputs on which every feature is timed, each with the algorithm that it is changed to. */
export const featureInputs = () => [
  { ...shortRun("leader-driven", 4), other: "hierarchical-uniform" },
  { ...longRun("total-order", 12, 5_000), other: "logged-total-order" },
  { ...longRun("logged-total-order", 5, 20_000), other: "total-order" },
];

/** The searches that are timed. Each starts from the last step of its input. */
export const questions = () =>
  [
    { ...opening("hierarchical-uniform", 3), property: "agreement", crashes: 1, suspicions: 1 },
    { ...opening("flooding-uniform", 4), property: "uniform-agreement", crashes: 1, suspicions: 0 },
    { ...longRun("total-order", 3, 5_000), property: "total-order", crashes: 0, suspicions: 2 },
  ].map((question) => ({
    ...question,
    name: `${question.name}: ${question.property}, crashes ${question.crashes}, false suspicions ${question.suspicions}`,
  }));
