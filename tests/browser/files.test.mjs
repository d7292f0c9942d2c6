// Things to take away: files, pictures, and the whole app as one file.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { pageTest, scratch } from "./app.mjs";
import { DIST, captionsOf, mainLesson, manyInstances, requests, roundtable, story } from "./product.mjs";

const AWKWARD = ["<b>&%$\\{}_^~", "\\input{x}#]]>&lt;", "<img src=x>", "Привет 你好 é🙂", "שלום"];
const AWKWARD_RUN = [
  "algorithm logged-total-order",
  ...AWKWARD.map((text, index) => `broadcast p${(index % 3) + 1} "${text}"\nrun`),
  "",
].join("\n");

const pick = (app, name, content) => app.field("file").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });

/** Parses an SVG file as a browser would, and gives its elements' names and its texts. */
function readSvg(app, bytes) {
  return app.page.evaluate((source) => {
    const svg = new DOMParser().parseFromString(source, "image/svg+xml");
    const all = [...svg.querySelectorAll("*")];
    return { names: [...new Set(all.map(({ localName }) => localName))], texts: [...svg.querySelectorAll("text")].map((text) => text.textContent) };
  }, bytes.toString());
}

/** Compiles a figure by itself, and again from a document that reads it twice. */
function compile(t, tikz) {
  const folder = scratch(t);
  writeFileSync(path.join(folder, "figure.tex"), tikz);
  const body = "\\input{figure}\n\\input{figure}\n\\typeout{AFTER THE FIGURE}";
  writeFileSync(path.join(folder, "notes.tex"), `\\documentclass{article}\\usepackage{tikz}\\begin{document}\n${body}\n\\end{document}\n`);
  for (const name of ["figure", "notes"]) {
    const { error, status, stdout } = spawnSync("pdflatex", ["-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", name], { cwd: folder, encoding: "utf8" });
    assert.ifError(error);
    assert.equal(status, 0, stdout.slice(-1500));
    assert.equal(stdout.includes("AFTER THE FIGURE"), name === "notes");
    assert.equal(readFileSync(path.join(folder, `${name}.pdf`), "latin1").slice(0, 4), "%PDF");
  }
}

pageTest("a saved file runs in the command, and opens again", async (app) => {
  await app.visit();
  await app.click("p1", "slow", "suspect-all", "round", "round", "open-share");
  const { name, bytes } = await app.download("save");
  assert.match(name, /\.txt$/);
  await app.showsEndOf(bytes.toString());
  await app.visit();
  await app.click("open-share");
  await pick(app, name, bytes);
  await app.shows({ decisions: [4, 7, 7] });
});

pageTest("a file dropped on the page opens, a lesson at its first caption", async (app) => {
  await app.visit();
  const dataTransfer = await app.page.evaluateHandle((text) => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([text], "lesson.txt"));
    return dragged;
  }, mainLesson().text);
  await app.find("#stage").dispatchEvent("drop", { dataTransfer });
  await app.showsCaption(captionsOf(mainLesson().text)[0].text);
});

pageTest("a file as an editor saved it opens like a clean one", async (app) => {
  const clean = story("total-order-forks");
  const typed = `\ufeff${clean.replaceAll("\n", "\r\n").replaceAll("broadcast p", "Broadcast\u00a0P")}`;
  for (const encoding of ["utf8", "utf16le"]) {
    await app.visit();
    await app.click("open-share");
    await pick(app, "typed.txt", Buffer.from(typed, encoding));
    await app.showsEndOf(clean);
  }
});

pageTest("a file that cannot be opened says why, and the run stays", async (app) => {
  await app.visit();
  await app.click("open-share");
  await pick(app, "big.txt", "# padding\n".repeat(110_000));
  await app.alerts("1 MiB");
  await pick(app, "typo.txt", "algorithm flooding\n\npropse p1 1\n");
  await app.alerts(/line 3\b.*propose/i);
  await app.showsEndOf(requests("flooding"));
});

pageTest("a file that is not UTF-8 is refused, as the command refuses it", async (app) => {
  const latin1 = Buffer.from("algorithm total-order\nbroadcast p1 café\nrun\n", "latin1");
  assert.equal(roundtable(["run", "-"], latin1).status, 2);
  await app.visit();
  await app.click("open-share");
  await pick(app, "latin1.txt", latin1);
  await app.alerts("UTF-8");
});

pageTest("a user's text stays text in the page", async (app) => {
  const caption = `${AWKWARD.join(" ")} <script>oops()</script>`;
  const scenario = `title ${caption}\n${AWKWARD_RUN}broadcast p1 "<img src=y>"\nsay ${caption}\n`;
  await app.open(scenario);
  await app.showsEndOf(scenario);
  await app.showsCaption(caption);
  await app.shoot("awkward text");
  for (const tab of await app.button("tab").evaluateAll((tabs) => tabs.map(({ dataset }) => dataset.target))) {
    await app.click(`tab ${tab}`);
    await app.counts("#app :is(img, script), #app svg b", 0);
  }
  await app.click("tab Branches");
  await app.says('[data-action="branch"][aria-pressed="true"]', caption);
  await app.page.getByRole("slider").fill("1");
  await app.says("footer [aria-live]", AWKWARD[0]);
});

pageTest("the diagram and the stage are saved as SVG, with a user's text as text", async (app) => {
  for (const entry of ["<b>&", "]]>'", "你好"]) {
    await app.open(`algorithm total-order\nbroadcast p1 "${entry}"\nrun\nbroadcast p2 "${entry}"\n`);
    await app.click("open-share");
    for (const picture of ["diagram", "stage"]) {
      const { name, bytes } = await app.download(`${picture}-svg`);
      assert.match(name, new RegExp(`${picture}\\.svg$`));
      const { names, texts } = await readSvg(app, bytes);
      assert.ok(names[0] === "svg" && !names.includes("parsererror") && !names.includes("b"), names.join());
      assert.ok(texts.some((text) => text.includes("p3")) && texts.some((text) => text.includes(entry)), texts.join("|"));
    }
  }
});

pageTest("the diagram and the stage are saved as PNG, legible from the dark theme too", { colorScheme: "dark" }, async (app) => {
  await app.open(story("flooding-slow-process"));
  await app.click("open-share");
  for (const picture of ["diagram", "stage"]) {
    const { bytes } = await app.download(`${picture}-png`);
    assert.equal(bytes.toString("latin1", 1, 4), "PNG");
    const { width, light, dark } = await app.page.evaluate(async (base64) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      const greens = canvas.getImageData(0, 0, image.width, image.height).data.filter((_, index) => index % 4 === 1);
      const share = (test) => greens.filter(test).length / greens.length;
      return { width: image.width, light: share((green) => green > 190), dark: share((green) => green < 128) };
    }, bytes.toString("base64"));
    assert.ok(width >= 600 && light > 0.5 && dark > 0.005, JSON.stringify({ picture, width, light, dark }));
  }
});

pageTest("the page's TikZ and SVG are the command's, and the TikZ compiles", async (app, t) => {
  await app.open(AWKWARD_RUN);
  await app.click("open-share");
  for (const format of ["svg", "tikz"]) {
    const { bytes } = await app.download(`diagram-${format}`);
    assert.equal(bytes.toString(), roundtable(["export", "-", `--${format}`, "-"], AWKWARD_RUN).stdout);
    if (format === "tikz") compile(t, bytes);
    else assert.ok(!(await readSvg(app, bytes)).names.includes("parsererror"));
  }
});

const FIGURES = {
  "a false suspicion": story("flooding-slow-process"),
  "crashes and recoveries": story("logged-total-order-everyone-restarts"),
  "an empty run": "algorithm flooding\n",
  "every special character": `algorithm total-order\nprocesses 2\n${[..."<>&%$\\{}_^~#|`'-é€ß你"].map((sign) => `broadcast p1 "${sign}"\nrun\n`).join("")}`,
  "a long run": manyInstances(20),
};
for (const [name, scenario] of Object.entries(FIGURES)) {
  test(`the command's TikZ of ${name} compiles`, (t) => {
    const { status, stdout, stderr } = roundtable(["export", "-", "--tikz", "-"], scenario);
    assert.equal(status, 0, stderr);
    compile(t, stdout);
  });
}

pageTest("the single file works alone and offline, lessons and search included", { offline: true }, async (app, t) => {
  const file = path.join(scratch(t), "week 5.html");
  copyFileSync(path.join(DIST, "roundtable.html"), file);
  app.url = pathToFileURL(file).href;
  await app.visit();
  await app.click("open-search", "search");
  await app.counts('[data-verdict="violated"]', 1);
  await app.click("open-lessons", `open-lesson lessons/${mainLesson().name}`);
  await app.followLesson(mainLesson().text);
  await app.reload();
  await app.showsEndOf(mainLesson().text);
  await app.click("open-share");
  assert.equal((await app.download("stage-png")).bytes.toString("latin1", 1, 4), "PNG");
});

pageTest("the site asks for nothing outside its own sub-folder", async (app) => {
  const fetched = [];
  app.page.on("request", (request) => request.url().startsWith("http") && fetched.push(request.url()));
  await app.visit();
  await app.click("open-lessons", `open-lesson lessons/${mainLesson().name}`);
  await app.showsCaption(captionsOf(mainLesson().text)[0].text);
  await app.click("open-search", "search");
  await app.counts("[data-verdict]", 1);
  const folder = new URL(app.url);
  assert.notEqual(folder.pathname, "/");
  assert.deepEqual(fetched.filter((url) => !url.startsWith(folder.href)), []);
});

pageTest("typed text that has an error can be saved as it is", async (app) => {
  const typed = "algorithm flooding\nsay my long work\ncrsh p1\n";
  await app.visit();
  await app.click("tab Text");
  await app.field("scenario").fill(typed);
  await app.alerts(/line 3\b/i);
  await app.click("open-share");
  assert.equal((await app.download("save-draft")).bytes.toString(), typed);
});
