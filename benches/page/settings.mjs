// What is measured, and the goals that several sections share.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

export const DIST = resolve(process.env.ROUNDTABLE_DIST ?? `${root}dist`);
export const COMMAND = resolve(process.env.ROUNDTABLE_COMMAND ?? `${root}target/release/roundtable`);
export const SEED = process.env.ROUNDTABLE_SEED ?? "1";
export const VIEWPORT = { width: 1280, height: 720 };

export const FRAME_MS = 16;
/** An answer within this feels immediate. */
export const INSTANT_MS = 100;
/** For work on a whole run. */
export const PATIENCE_MS = 1000;
export const SEARCH_MS = 10_000;

/** One frame for a step, or two on a crowded stage. @param {number} processes */
export const stepGoal = (processes) => (processes <= 5 ? FRAME_MS : 2 * FRAME_MS);
