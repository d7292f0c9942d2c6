// Marking a class in the page.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { eventually, pageTest, scratch } from "./app.mjs";
import { DIST, ROOT, challenges, fragmentOf, roundtable } from "./product.mjs";

pageTest("the single file marks a class offline, as the command does, and keeps the names to itself", { offline: true }, async (app, t) => {
  const folder = scratch(t);
  const [page, set, unpacked] = ["page.html", "set.txt", "unpacked"].map((name) => path.join(folder, name));
  const { name, text } = challenges()[0];
  const solved = text + readFileSync(path.join(ROOT, "tests/solutions", name), "utf8");
  copyFileSync(path.join(DIST, "roundtable.html"), page);
  writeFileSync(set, text);
  for (const [student, answer] of [["Dee Quist_7_assignsubmission_file_", `${text}slow p1\n`], ["Eli", "algorithm bogus"]]) {
    mkdirSync(path.join(unpacked, student), { recursive: true });
    writeFileSync(path.join(unpacked, student, "answer.txt"), answer);
  }
  const roster = `\uFEFFName\tLink\r\n<b>Löw</b>\t${fragmentOf(solved)}\r\n=Bo\t${fragmentOf(`${solved}# mine`)}\r\nCy\t\r\n`;
  writeFileSync(path.join(folder, "roster.txt"), roster, "utf16le");

  app.url = pathToFileURL(page).href;
  await app.open(text);
  await app.click("open-marking");
  await app.page.evaluate((bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "roster.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, [...readFileSync(path.join(folder, "roster.txt"))]);
  await app.says('[data-job="done"] h2', /2 of 3 solved/);
  await app.field("folder").setInputFiles(unpacked);
  await app.says('[data-job="done"] h2', /2 of 5 solved/);
  assert.deepEqual(await app.find(".marking tr:has(td) th").allTextContents(), ["<b>Löw</b>", "=Bo", "Cy", "Dee Quist", "Eli"]);
  const native = roundtable(["check", set, path.join(folder, "roster.txt"), unpacked, "--csv"]).stdout;
  assert.equal((await app.download("save-marks")).bytes.toString(), native.replaceAll(folder + path.sep, ""));

  await app.find(".marking th button").first().click();
  await app.showsEndOf(solved);
  await app.field("roster").fill(`Fay Zed ${fragmentOf(solved)}`);
  await app.click("mark");
  await app.says('[data-job="done"] h2', /3 of 6 solved/);
  const kept = await app.page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]));
  assert.doesNotMatch(kept + (await app.scenario()), /Löw|Quist|Fay Zed/);
});

pageTest("even the single file shares a class out among workers, which all end at Stop", async (app) => {
  const read = (name) => readFileSync(path.join(ROOT, name), "utf8");
  const answer = read("tests/homework/answers/16.txt");
  const row = (_, student) => `S${student},${fragmentOf(student % 39 === 0 ? `no listing ${student}` : `${answer}// ${student}\n`)}`;
  app.url = pathToFileURL(path.join(DIST, "roundtable.html")).href;
  await app.open(read("static/exercises/16-consensus-from-terminating-broadcast.txt"));
  await app.click("open-marking");
  await app.field("roster").fill(Array.from({ length: 40 }, row).join("\n"));
  await app.click("mark");
  await app.says(".marking tr:has(td) >> nth=0", /✗/);
  const cores = await app.page.evaluate(() => navigator.hardwareConcurrency);
  await eventually(() => assert.equal(app.page.workers().length, Math.min(cores, 8)));
  // The last row is a helper's first.
  if (cores > 1) await app.says(".marking tr:has(td) >> nth=39", /✗/);
  await app.click("stop-job");
  await eventually(() => assert.equal(app.page.workers().length, 0));
  await app.says(".marking tr:has(td) >> nth=0", /✗/);
});
