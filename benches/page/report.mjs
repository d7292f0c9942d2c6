// Medians, and Markdown tables in which a figure stands beside its goal.

/** @param {number[]} values */
export function median(values) {
  if (values.length === 0) throw new Error("nothing was measured");
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Takes samples one after another.
 * @template T
 * @param {number} count
 * @param {(index: number) => T | Promise<T>} take
 */
export async function sample(count, take) {
  const samples = [];
  for (let index = 0; index < count; index++) samples.push(await take(index));
  return samples;
}

/** @param {number} value @param {string} [unit] */
export function figure(value, unit = "") {
  const maximumFractionDigits = Math.abs(value) < 2 ? 2 : Math.abs(value) < 100 ? 1 : 0;
  return `${value.toLocaleString("en", { maximumFractionDigits })} ${unit}`.trim();
}

/** Chromium reports no task shorter than 50 ms. @param {number} ms */
export const taskFigure = (ms) => (ms < 50 ? "< 50 ms" : figure(ms, "ms"));

/** The cells for a goal and its verdict. @param {number} value @param {number} most @param {string} unit */
export const verdict = (value, most, unit) => [`≤ ${figure(most, unit)}`, value <= most ? "met" : "**missed**"];

/** The same, after a cell for the figure. @param {number} value @param {number} most @param {string} unit */
export const judged = (value, most, unit) => [figure(value, unit), ...verdict(value, most, unit)];

/** Adds the headings of the last two columns, which `verdict` fills. @param {string[]} headings @param {string[][]} rows */
export function table(headings, rows) {
  const all = [...headings, "Goal", "Result"];
  const rule = all.map((_, column) => (column === 0 || column === all.length - 1 ? "---" : "--:"));
  const line = (/** @type {string[]} */ cells) => `| ${all.map((_, column) => cells[column] ?? "").join(" | ")} |\n`;
  console.log([all, rule, ...rows].map(line).join(""));
}
