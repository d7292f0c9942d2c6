// Times the search in Chromium, in a Web Worker as the page runs it, beside the native baseline.
//
//   cargo bench --bench search && node benches/search.mjs [FOLDER]
//
// The first command leaves the questions and the baseline's times. FOLDER holds worker.js and
// worker_bg.wasm, and is dist/ if omitted. If the survey in tests/search/mutants.rs has left its slowest
// mutants, they are timed too.
import { readFile } from "node:fs/promises";
import { launch } from "../tests/browser/harness.mjs";

/** @typedef {{ name: string, request: object, renamed?: object, verdict: string, baseline_seconds: number | null }} Row */
/** @typedef {{ verdict: string, states: number, milliseconds: number, bytes: number, silence: number }} Timing */

const RUNS = 3;

// It runs after worker.js, and times one search from the request's JSON to the answer's.
const STOPWATCH = `
  onmessage = async ({ data: { wasm, request } }) => {
    const { memory } = await wasm_bindgen({ module_or_path: wasm });
    const started = performance.now();
    let [heard, silence] = [started, 0];
    const listen = () => ([silence, heard] = [Math.max(silence, performance.now() - heard), performance.now()]);
    try {
      const { verdict, states } = JSON.parse(wasm_bindgen.search(request, listen));
      listen();
      postMessage({ verdict, states, milliseconds: heard - started, bytes: memory.buffer.byteLength, silence });
    } catch (error) {
      postMessage({ verdict: String(error) });
    }
  };`;

/**
 * Runs in the page. Each search gets a new worker and newly compiled code, as a user's first search does.
 * @param {{ script: string, base64: string, request: string }} job
 * @returns {Promise<Timing>}
 */
function searchOnce({ script, base64, request }) {
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  worker.postMessage({ wasm: Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)), request });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
  }).finally(() => worker.terminate());
}

/** @param {(string | number)[]} cells */
function print([name, verdict, ...figures]) {
  const columns = figures.map((figure) => String(figure).padStart(11));
  console.log(String(name).padEnd(59) + String(verdict).padEnd(8) + columns.join(""));
}

const folder = process.argv[2] ?? "dist";
const script = `${await readFile(`${folder}/worker.js`, "utf8")}\n${STOPWATCH}`;
const base64 = await readFile(`${folder}/worker_bg.wasm`, "base64");

/**
 * @param {string} file
 * @returns {Promise<Row[]>}
 */
async function rowsOf(file) {
  return JSON.parse(await readFile(new URL(`../target/${file}`, import.meta.url), "utf8"));
}

const rows = await rowsOf("search-bench.json");
const tables = {
  "Chromium, compiled": rows,
  "Chromium, listings renamed": rows.map((row) => ({ ...row, request: row.renamed })),
  "Chromium, the slowest mutants": await rowsOf("slowest-mutants.json").catch(() => []),
};

const browser = await launch();
try {
  const page = await browser.newPage();
  for (const [title, table] of Object.entries(tables).filter(([, table]) => table.length > 0)) {
    const ratios = [];
    print([title, "verdict", "states", "search", "memory", "silence", "baseline", "ratio"]);
    for (const { name, request, verdict, baseline_seconds: baseline } of table) {
      const timings = [];
      for (let run = 0; run < RUNS; run += 1) {
        const timing = await page.evaluate(searchOnce, { script, base64, request: JSON.stringify(request) });
        if (timing.verdict !== verdict) throw new Error(`${name}: expected ${verdict}, got ${timing.verdict}`);
        timings.push(timing);
      }
      timings.sort((a, b) => a.milliseconds - b.milliseconds);
      const { states, milliseconds, bytes, silence } = timings[RUNS >> 1];
      const cells = [name, verdict, states, `${milliseconds.toFixed(1)} ms`];
      cells.push(`${Math.round(bytes / 2 ** 20)} MiB`, `${Math.round(silence)} ms`);
      if (baseline !== null) {
        const ratio = (baseline * 1000) / milliseconds;
        ratios.push(ratio);
        cells.push(`${Math.round(baseline * 1000)} ms`, `${Math.round(ratio)}x`);
      }
      print(cells);
    }
    if (ratios.length > 0) {
      const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
      console.log(`Geometric mean: ${Math.round(mean)} times the native baseline's speed`);
    }
  }
} finally {
  await browser.close();
}
