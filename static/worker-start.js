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

// The page takes anything that is not a reply to mean that the worker did not start.
self.onmessageerror = () => postMessage(null);

/** @param {MessageEvent<[WebAssembly.Module, "search" | "job" | "rehearse", string]>} event the code, its function to call, and the request as JSON */
self.onmessage = async ({ data: [code, entry, request] }) => {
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
    const answer = wasm_bindgen[entry](request, (progress) => postMessage({ progress: JSON.parse(progress) }));
    postMessage({ answer: JSON.parse(answer) });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
