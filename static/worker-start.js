// Runs in the search worker, after the bindings of worker_bg.wasm. See src/ui/browser/searcher.rs.
/* global wasm_bindgen */

// Small searches that between them call most of what any search does: a violation and a proof on the compiled core, and
// a proof on a listing.
const PROPOSALS = "propose p1 1\npropose p2 2\npropose p3 3\n";
const REHEARSAL = [
  ["flooding", "allow crashes 1\nallow false-suspicions 1"],
  ["flooding", "allow crashes 2"],
  ["rotating-coordinator", "allow crashes 1"],
];

function rehearse() {
  for (const [algorithm, faults] of REHEARSAL) {
    const [scenario, question] = [`algorithm ${algorithm}\n${PROPOSALS}`, `goal agreement violated\n${faults}\n`];
    wasm_bindgen.search(JSON.stringify({ scenario, question, memory_bytes: 2 ** 28 }), () => {});
  }
}

/** How long the helpers' marks may lie unread. */
const READ_EVERY_MS = 100;

/** @param {string} json */
const tell = (json) => postMessage({ progress: JSON.parse(json) });

/** What the page has passed on from the helpers. @type {unknown[]} */
const inbox = [];

/** Marks a class from the top, and keeps the table. It waits for no helper, so one that fails costs only time. @param {string} job */
async function lead(job) {
  const register = new wasm_bindgen.Register(job);
  const open = new Set(register.to_mark());
  /** @param {number} index @param {string} marked */
  const enter = (index, marked) => {
    if (!open.delete(index)) return;
    register.enter(index, marked);
    register.report(tell);
  };
  register.report(tell);
  let lastRead = performance.now();
  for (const index of open) {
    enter(index, register.mark(index));
    if (performance.now() - lastRead < READ_EVERY_MS) continue;
    await new Promise((resolve) => setTimeout(resolve, 1));
    for (const [index, marked] of inbox.splice(0).filter(Array.isArray)) enter(index, marked);
    lastRead = performance.now();
  }
  return register.sheets();
}

/** Marks its share of a class, from the bottom. @param {string} job @param {number} turn @param {number} helpers */
function help(job, turn, helpers) {
  const register = new wasm_bindgen.Register(job);
  const share = register.to_mark().reverse().filter((_, at) => at % helpers === turn);
  share.forEach((index) => postMessage([index, register.mark(index)]));
}

// The page takes anything that is not a reply to mean that the worker did not start.
self.onmessageerror = () => postMessage(null);

/**
 * @param {MessageEvent<[WebAssembly.Module, "search" | "job" | "rehearse" | number, string, number]>} event the code; its
 * function to call, or which helper this is; the request as JSON; and how many helpers there are
 */
self.onmessage = async ({ data: [code, entry, request, helpers] }) => {
  self.onmessage = ({ data }) => inbox.push(data);
  try {
    await wasm_bindgen({ module_or_path: code });
  } catch {
    return postMessage(null);
  }
  try {
    if (entry === "rehearse") {
      rehearse();
      postMessage({ answer: null });
      return close();
    }
    if (typeof entry === "number") return help(request, entry, helpers);
    const answer = helpers > 0 ? await lead(request) : wasm_bindgen[entry](request, tell);
    postMessage({ answer: JSON.parse(answer) });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
