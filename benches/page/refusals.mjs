// How soon the command and the page refuse an input that is past each of its limits.
import { spawnSync } from "node:child_process";

import { link } from "./inputs.mjs";
import { figure, judged, table } from "./report.mjs";
import { COMMAND } from "./settings.mjs";
import { withTab } from "./tab.mjs";

const GOAL_MS = 2000;

/** @param {number} count @param {(index: number) => string} line */
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

/** A consensus with this as the body of its rule for a proposal. @param {string} body @param {string} [rest] */
const onPropose = (body, rest = "propose p1 1\n") =>
  `listing\nImplements: Consensus, instance c.\nUses: BestEffortBroadcast, instance beb.
upon event ⟨ c, Propose | v ⟩ do\n    ${body}\nprocedure deeper(k) is deeper(k + 1)\nend listing\n${rest}`;

/** @param {string} algorithm @param {number} count */
const broadcasts = (algorithm, count) =>
  `algorithm ${algorithm}\n${lines(count, (index) => `later broadcast p${1 + (index % 3)} m${index}`)}run\n`;

const inputs = () => ({
  "Text": "algorithm flooding\n".padEnd(2 ** 20 + 1, "#"),
  "Scenes": lines(1001, () => "scene\nalgorithm paxos"),
  "An entry": `algorithm total-order\nbroadcast p1 ${"a".repeat(41)}\n`,
  "Steps, by 6.1": broadcasts("total-order", 10_000),
  "Steps, by 4.10": `algorithm 4.10\n${lines(30_000, (index) => `later write p${1 + (index % 3)} ${index}`)}run\n`,
  "Steps, by a duel in Paxos": "algorithm paxos\npropose p1 1\npropose p2 2\nwave\nsuspect p2 p1\nrun 300000\n",
  "Work, by recoveries in 6.12": broadcasts("logged-total-order", 300) + lines(2000, () => "crash p2\nrecover p2"),
  "Work, by the pasts that 3.13 carries": broadcasts("3.13", 5000),
  "Work, by a listing's dear steps": onPropose(
    "forall k ∈ {1, ..., 20000} do x := k + 1",
    lines(50_000, () => "propose p1 1"),
  ),
  "A listing's size": onPropose(`x := 1 // ${"x".repeat(100_000)}`),
  "A listing's nesting": onPropose(`x := ${"(".repeat(5000)}1${")".repeat(5000)}`),
  "A step's operations": onPropose("while TRUE do x := 1"),
  "A step's effects": onPropose("forall k ∈ {1, ..., 5000} do trigger ⟨ beb, Broadcast | [DATA, k] ⟩"),
  "A value's size": onPropose("x := [1]\n    while TRUE do x := [x, x]"),
  "Calls within calls": onPropose("deeper(1)"),
});

/** Milliseconds from a link's arrival until the page names a limit. @param {import("./tab.mjs").Site} site @param {string} input */
const inThePage = (site, input) =>
  withTab(site, "", (page) =>
    page.evaluate(async (fragment) => {
      const start = performance.now();
      location.hash = fragment;
      const isRefused = () => [...document.querySelectorAll("[role=alert]")].some((it) => it.textContent?.includes("limit"));
      while (!isRefused()) {
        if (performance.now() - start > 60_000) throw new Error("the page named no limit");
        await new Promise(requestAnimationFrame);
      }
      return performance.now() - start;
    }, link(input)),
  );

/** @param {import("./tab.mjs").Site} site */
export async function refusals(site) {
  const rows = [];
  for (const [name, input] of Object.entries(inputs())) {
    const start = performance.now();
    const { status, stderr } = spawnSync(COMMAND, ["run", "-", "--json"], { input, encoding: "utf8", maxBuffer: 2 ** 29 });
    const native = performance.now() - start;
    if (status !== 2 || !stderr.includes("limit")) throw new Error(`${name} was not refused at a limit: ${stderr}`);
    rows.push([name, figure(await inThePage(site, input), "ms"), ...judged(native, GOAL_MS, "ms")]);
  }
  table(["Refused past the limit on", "Page", "Command"], rows);
}
