// Every feature of the command, on the inputs that the page gets. Each time includes starting the process.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { featureInputs, link, opening, questions, roundtable } from "./inputs.mjs";
import { figure, judged, median, table } from "./report.mjs";
import { PATIENCE_MS, SEARCH_MS } from "./settings.mjs";

/** @param {string[]} words @param {string} text @param {number} [count] */
function timed(words, text, count = 5) {
  let output = "";
  const times = Array.from({ length: count }, () => {
    const start = performance.now();
    output = roundtable(words, text);
    return performance.now() - start;
  });
  return { ms: median(times), output };
}

/** @param {string} name @param {string[]} words @param {string} text */
function row(name, words, text) {
  const { ms, output } = timed(words, text);
  return [name, figure(Buffer.byteLength(output) / 1000, "kB"), ...judged(ms, PATIENCE_MS, "ms")];
}

/** Marks the links of a class that has solved a challenge, each student in a random order of delivery. */
function marking() {
  const folder = mkdtempSync(join(tmpdir(), "roundtable-"));
  try {
    const challenge = `${opening("flooding", 5).text}goal termination holds\n`;
    writeFileSync(join(folder, "challenge.txt"), challenge);
    return [1, 200].map((count) => {
      const links = Array.from({ length: count }, (_, student) => link(`${challenge}order random ${student}\nrun\n`));
      return row(`Open and mark ${count}`, ["check", join(folder, "challenge.txt"), ...links], "");
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function commandLine() {
  const json = ["run", "-", "--json"];
  for (const { name, text, steps, algorithm, other } of featureInputs()) {
    table(
      [`Command: ${name}`, "Output", "Time"],
      [
        row("Load: `run --json`", json, text),
        row("Play: `run`, which tells every step", ["run", "-"], text),
        row("Edit or branch: a step and a round more", json, `${text}step\nround\n`),
        row(`What if, or compare: as ${other}`, json, text.replace(algorithm, other)),
        row("Seek or back: `export --stage --step`", ["export", "-", "--stage", "-", "--step", String(steps >> 1)], text),
        row("`export --svg`", ["export", "-", "--svg", "-"], text),
        row("`export --tikz`", ["export", "-", "--tikz", "-"], text),
      ],
    );
  }
  table(["Command: links, by `check`", "Output", "Time"], marking());
  const searches = questions().map(({ name, text, property, crashes, suspicions }) => {
    const faults = ["--crashes", String(crashes), "--false-suspicions", String(suspicions)];
    const { ms, output } = timed(["search", "-", "--json", "--break", property, ...faults], text, 3);
    return [name, JSON.parse(output).verdict, ...judged(ms, SEARCH_MS, "ms")];
  });
  table(["Command: `search`", "Verdict", "Time"], searches);
}
