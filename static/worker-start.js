// Runs in the search worker, after the bindings of worker_bg.wasm. See src/ui/browser/searcher.rs.
/* global wasm_bindgen */

/** @param {MessageEvent<[ArrayBuffer, "search" | "job", string]>} event the code, its function to call, and the request as JSON */
self.onmessage = async ({ data: [code, entry, request] }) => {
  try {
    await wasm_bindgen({ module_or_path: code });
  } catch {
    // The page takes anything that is not a reply to mean that the worker did not start.
    return postMessage(null);
  }
  try {
    const answer = wasm_bindgen[entry](request, (progress) => postMessage({ progress: JSON.parse(progress) }));
    postMessage({ answer: JSON.parse(answer) });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
