// Times the search in Chromium, in a Web Worker as the page runs it, beside the native baseline.
//
//   cargo bench --bench search && node benches/search.mjs [FOLDER]
//
// The first command leaves the questions and the baseline's times. FOLDER holds worker.js and
// worker_bg.wasm, and is dist/ if omitted. If the survey in tests/search/mutants.rs has left its slowest
// mutants, they are timed too.
import { readFile } from "node:fs/promises";
import { launch } from "../tests/browser/harness.mjs";

/** @typedef {{ name: string, request: object, renamed?: object | null, verdict: string, baseline_seconds: number | null }} Row */
/** @typedef {{ verdict: string, states: number, milliseconds: number, bytes: number, silence: number }} Timing */

// A search is repeated up to so many times, until it has taken so many milliseconds in all.
const RUNS = 3;
const ENOUGH = 600;

// It runs after the page's own start-up script, and times one search from the request's JSON to the answer's.
const STOPWATCH = `
  const start = onmessage;
  onmessage = async (event) => {
    const [code, entry, request] = event.data;
    if (entry === "rehearse") return start(event);
    const { memory } = await wasm_bindgen({ module_or_path: code });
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
 * Runs in the page. Each search gets a new worker and new code, as a user's first search does. Unless it `isCold`, the
 * code has been through the rehearsal that opening the search's panel sets off.
 * @param {{ files: { script: string, wasm: Uint8Array }, request: string, isCold: boolean }} job
 * @returns {Promise<Timing & { whole: number }>}
 */
async function searchOnce({ files: { script, wasm }, request, isCold }) {
  // A browser knows bytes that it has compiled before, so they get a custom section that is never the same.
  const salt = [0, 9, 0, ...crypto.getRandomValues(new Uint8Array(8))];
  const code = await WebAssembly.compile(await new Blob([wasm.slice(), new Uint8Array(salt)]).arrayBuffer());
  /** @param {string} entry */
  const run = (entry) => {
    const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
    worker.postMessage([code, entry, request]);
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data.failure ? reject(new Error(data.failure)) : resolve(data));
      worker.onerror = ({ message }) => reject(new Error(message));
    }).finally(() => worker.terminate());
  };
  if (!isCold) {
    await run("rehearse");
    // Nobody clicks sooner.
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  const started = performance.now();
  return { ...(await run("search")), whole: performance.now() - started };
}

/** @param {(string | number)[]} cells */
function print([name, verdict, ...figures]) {
  const columns = figures.map((figure) => String(figure).padStart(11));
  console.log(String(name).padEnd(59) + String(verdict).padEnd(8) + columns.join(""));
}

const folder = process.argv[2] ?? "dist";
const start = await readFile(new URL("../static/worker-start.js", import.meta.url), "utf8");
const script = [await readFile(`${folder}/worker.js`, "utf8"), start, STOPWATCH].join("\n");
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
  "Chromium, listings renamed": rows.flatMap((row) => (row.renamed ? [{ ...row, request: row.renamed }] : [])),
  "Chromium, the slowest mutants": await rowsOf("slowest-mutants.json").catch(() => []),
};

const browser = await launch();
try {
  const page = await browser.newPage();
  const files = await page.evaluateHandle(
    ({ script, base64 }) => ({ script, wasm: Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)) }),
    { script, base64 },
  );

  /**
   * @param {Row} row
   * @param {boolean} isCold
   */
  async function median({ name, request, verdict }, isCold) {
    const timings = [];
    while (timings.length < RUNS && timings.reduce((sum, timing) => sum + timing.milliseconds, 0) < ENOUGH) {
      const timing = await page.evaluate(searchOnce, { files, request: JSON.stringify(request), isCold });
      if (timing.verdict !== verdict) throw new Error(`${name}: expected ${verdict}, got ${timing.verdict}`);
      timings.push(timing);
    }
    return timings.sort((a, b) => a.milliseconds - b.milliseconds)[timings.length >> 1];
  }

  for (const [title, table] of Object.entries(tables).filter(([, table]) => table.length > 0)) {
    /** @type {Record<string, number[]>} */
    const ratios = { "the search": [], "with its worker's start": [], "with no rehearsal": [] };
    print([title, "verdict", "states", "search", "with start", "memory", "silence", "cold", "baseline", "ratio"]);
    for (const row of table) {
      const { states, milliseconds, whole, bytes, silence } = await median(row, false);
      const cells = [row.name, row.verdict, states, `${milliseconds.toFixed(1)} ms`, `${whole.toFixed(1)} ms`];
      cells.push(`${Math.round(bytes / 2 ** 20)} MiB`, `${Math.round(silence)} ms`);
      if (row.baseline_seconds !== null) {
        const [baseline, cold] = [row.baseline_seconds * 1000, (await median(row, true)).milliseconds];
        Object.values(ratios).forEach((list, index) => list.push(baseline / [milliseconds, whole, cold][index]));
        cells.push(`${cold.toFixed(1)} ms`, `${Math.round(baseline)} ms`, `${Math.round(baseline / milliseconds)}x`);
      }
      print(cells);
    }
    for (const [what, list] of Object.entries(ratios).filter(([, list]) => list.length > 0)) {
      const mean = Math.exp(list.reduce((sum, ratio) => sum + Math.log(ratio), 0) / list.length);
      console.log(`Geometric mean, ${what}: ${Math.round(mean)} times the native baseline's speed`);
    }
  }
} finally {
  await browser.close();
}
