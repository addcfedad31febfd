import assert from "node:assert/strict";
import { test } from "node:test";
import { Roster } from "../../src/roster";
import { agent, message } from "./samples";

test("the first list is no news, and one after a reconnection is", () => {
  const roster = new Roster();
  const news: unknown[] = [];
  roster.on("agent", (after, before) => news.push([before?.turn, after.turn]));
  roster.setAgents([agent("a", { turn: "running" })]);
  roster.setAgents([agent("a", { turn: "completed" })]);
  assert.deepEqual(news, [["running", "completed"]]);
});

test("a list of messages does not undo the notifications that overtook it", async () => {
  const roster = new Roster();
  roster.putMessage(message("dismissed", "failed"));
  await roster.loadMessages(() => {
    roster.putMessage(message("gone", "delivered"));
    roster.putMessage(message("new", "queued"));
    return Promise.resolve([message("gone", "queued"), message("old", "queued")]);
  });
  assert.deepEqual(roster.messages.map(({ id }) => id).sort(), ["new", "old"]);
});

test("a failure is announced once, and stays until it is dismissed", () => {
  const roster = new Roster();
  const troubles: string[] = [];
  roster.on("trouble", ({ id }) => troubles.push(id));
  for (const status of ["queued", "sending", "failed", "failed"]) roster.putMessage(message("m", status));
  assert.equal(roster.messages.length, 1);
  roster.putMessage({ ...message("m", "failed"), dismissed: true });
  assert.deepEqual([troubles, roster.messages], [["m"], []]);
});
