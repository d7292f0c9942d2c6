// A browser and a static host, for the tests and the benchmarks alike.
import { accessSync, constants } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

/**
 * The program that an environment variable names, or else the first of `names` on PATH.
 * @param {string} variable
 * @param {string[]} names
 * @returns {string}
 */
export function findProgram(variable, names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env[variable] || candidates.find(isProgram);
  if (!found) throw new Error(`put ${names.join(" or ")} on PATH, or set ${variable} to the program`);
  return found;
}

/** @param {string} file */
function isProgram(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Starts a headless Chromium.
 * @param {import("playwright-core").LaunchOptions} [options]
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launch(options = {}) {
  const args = ["--disable-gpu", "--disable-quic", ...(options.args ?? [])];
  return chromium.launch({ executablePath: findProgram("CHROMIUM", ["chromium"]), ...options, args });
}

/**
 * Serves a folder on loopback, at a free port and only under `prefix`. The `url` ends in a slash.
 * @param {string} folder
 * @param {string} [prefix] such as "/course/week-5/"
 * @returns {Promise<{ url: string, close: () => Promise<void> }>}
 */
export async function serve(folder, prefix = "/") {
  const [root, base] = [path.resolve(folder), path.posix.join("/", prefix, "/")];
  const server = createServer(async (request, response) => {
    try {
      const wanted = decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname);
      const file = path.join(root, wanted.slice(base.length), wanted.endsWith("/") ? "index.html" : "");
      if (!wanted.startsWith(base) || !file.startsWith(root + path.sep)) throw new Error("outside the site");
      const body = await readFile(file);
      response.writeHead(200, { "content-type": MEDIA_TYPES[path.extname(file)] ?? "application/octet-stream" });
      response.end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}${base}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
