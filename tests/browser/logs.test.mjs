// Total-order broadcast by hand: logs, instances, layers, disks and safeguards.
import assert from "node:assert/strict";
import { pageTest } from "./app.mjs";
import { manyInstances, requests, story } from "./product.mjs";

const DETAILS = '[aria-label="Details"]';

async function broadcast(app, process, text) {
  await app.click(process);
  await app.field("entry").fill(text);
  await app.press("Enter");
}

async function broadcastAcrossACut(app, consensus) {
  await app.open(`algorithm total-order\nconsensus ${consensus}\n`);
  await app.click("p1", "cut-off");
  await broadcast(app, "p1", "a");
  await broadcast(app, "p2", "b");
  await app.runOut();
}

pageTest("typed and ready-made messages are ordered alike everywhere", async (app) => {
  await app.open("algorithm total-order\n");
  await broadcast(app, "p2", 'say "hi" # twice');
  await app.click("p1", "broadcast");
  await app.shows({ step: 2, logs: ["", "", ""] });
  await app.runOut();
  const { processes } = await app.outcome();
  assert.equal(processes[0].log.length, 2);
  assert.ok(processes[0].log.includes('say "hi" # twice'));
  await app.shows({ logs: Array(3).fill(processes[0].log.join(" ")), "total-order": "holds", validity: "holds" });
  await app.showsEndOf(await app.scenario());
});

pageTest("an entry that is too long is refused by name, and stays in its field", async (app) => {
  await app.open("algorithm total-order\n");
  await broadcast(app, "p1", "x".repeat(41));
  await app.alerts("40");
  await app.shows({ step: 0 });
  assert.equal(await app.field("entry").inputValue(), "x".repeat(41));
});

pageTest("a false suspicion forks the log over flooding", async (app) => {
  await broadcastAcrossACut(app, "flooding");
  await app.shows({ logs: ["a", "b", "b"], "total-order": "violated", accuracy: "broken" });
  await app.says(DETAILS, /Fork at position 1,/);
});

pageTest("the same faults fork nothing over leader-driven consensus", async (app) => {
  await broadcastAcrossACut(app, "leader-driven");
  await app.shows({ logs: ["", "b", "b"], "total-order": "holds" });
  await app.click("heal");
  await app.runOut();
  await app.shows({ logs: ["b a", "b a", "b a"], "total-order": "holds", agreement: "holds" });
});

pageTest("a logged process recovers with its log, and goes on", async (app) => {
  await app.open("algorithm logged-total-order\n");
  await broadcast(app, "p1", "a");
  await app.runOut();
  await app.click("p2", "crash", "tab Disk");
  await app.says(DETAILS, /p2's disk: \d+ records/);
  await app.click("recover");
  await app.shows({ down: [], logs: ["a", "a", "a"], durability: "holds" });
  await broadcast(app, "p2", "b");
  await app.runOut();
  await app.shows({ logs: ["a b", "a b", "a b"], "stable-storage": "kept" });
  await app.showsEndOf(await app.scenario());
});

pageTest("an unlogged process recovers with nothing", async (app) => {
  await app.open("algorithm total-order\nbroadcast p1 a\nrun\n");
  await app.click("p2", "crash", "recover");
  await app.shows({ logs: ["a", "", "a"], durability: "violated", "no-restart": "broken" });
});

pageTest("a wiped disk shortens the log", async (app) => {
  await app.open("algorithm logged-total-order\nbroadcast p1 a\nrun\n");
  await app.click("tab Disk", "p2", "crash", "wipe");
  await app.counts("[data-record]", 0);
  await app.click("recover");
  await app.showsEndOf(story("logged-total-order-wiped-disk"));
  await app.shows({ durability: "violated", "stable-storage": "broken" });
});

pageTest("a crash between the store and the send is made good by recovery", async (app) => {
  await app.open("algorithm logged-total-order\n");
  await broadcast(app, "p2", "a");
  await app.click("crash-midway", "crash-mid-step 1");
  await app.shows({ step: 1, down: ["p2"] });
  await app.counts("[data-message]", 0);
  await app.runOut();
  await app.click("recover");
  await app.runOut();
  await app.showsEndOf(story("logged-total-order-stored-but-unsent"));
  assert.match(await app.scenario(), /^interrupt p2 after 1$/m);
});

pageTest("Next decision and Finish instance skip the chatter", async (app) => {
  await app.open(requests("total-order"));
  await app.click("round");
  await app.showsEndOf(requests("total-order", 3, "round"));
  await app.click("finish");
  await app.showsEndOf(requests("total-order", 3, "round", "finish 2"));
});

pageTest("an instance opens to its own variables, and closes", async (app) => {
  await app.open(requests("total-order", 3, "round"));
  await app.click("instance 2");
  await app.says(DETAILS, /receivedfrom/i);
  await app.click("close-instance");
  await app.counts('[data-action="close-instance"]', 0);
  await app.showsEndOf(requests("total-order", 3, "round"));
});

pageTest("a safeguard can be left out, and put back", async (app) => {
  await app.open(story("total-order-without-sorting").replace(/^(without|expect).*\n/gm, ""));
  await app.shows({ "total-order": "holds" });
  await app.click("tab What if");
  const sorting = app.page.getByRole("checkbox", { name: /^[^.]*sort/i });
  await sorting.uncheck();
  await app.showsEndOf(story("total-order-without-sorting"));
  await app.shows({ "total-order": "violated", accuracy: "kept" });
  await sorting.check();
  await app.shows({ "total-order": "holds" });
});

for (const instances of [30, 60]) {
  pageTest(`the logs of ${instances} instances are there in full`, async (app) => {
    await app.open(manyInstances(instances));
    await app.showsEndOf(manyInstances(instances));
    await app.shoot(`${instances} instances`);
  });
}
