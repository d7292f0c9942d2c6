/** The bindings that wasm-bindgen generates for src/bin/worker.rs. */
declare const wasm_bindgen: {
  (code: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  search(request: string, progress: (json: string) => void): string;
  job(request: string, progress: (json: string) => void): string;
  Register: new (job: string) => {
    to_mark(): Uint32Array;
    mark(index: number): string;
    enter(index: number, marked: string): void;
    report(progress: (json: string) => void): void;
    sheets(): string;
  };
};
