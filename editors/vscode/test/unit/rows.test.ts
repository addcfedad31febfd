import assert from "node:assert/strict";
import { test } from "node:test";
import { fate, matches, summary, verdict } from "../../src/describe";
import type { Agent } from "../../src/protocol";
import { projectRows } from "../../src/rows";
import { workRows } from "../../src/work-rows";
import { agent, message, option, question } from "./samples";

const outline = (...agents: Agent[]) =>
  projectRows(agents, []).map((row) => [row.label, row.children?.map(({ agent }) => agent)]);

test("those that need you are on top, the longest waiting first", () => {
  const waiting = (stateSince: string) => ({ status: "waiting", needsYou: true, project: "/q", stateSince });
  assert.deepEqual(
    outline(
      agent("a-observed", { managed: false }),
      agent("a-exited", { process: "exited" }),
      agent("b-10", { activity: "working" }),
      agent("b-9"),
      agent("done", { status: "done", needsYou: true }),
      agent("failed", { status: "failed", needsYou: true }),
      agent("later", waiting("2026-01-01T00:00:00.5Z")),
      agent("sooner", waiting("2026-01-01T00:00:00Z")),
    ),
    [
      ["q", ["sooner", "later"]],
      ["p", ["failed", "done", "b-9", "b-10", "a-exited", "a-observed"]],
    ],
  );
});

test("the same path on another machine is another project", () => {
  assert.deepEqual(outline(agent("a"), agent("lab/a", { host: "lab" })), [
    ["p", ["a"]],
    ["p", ["lab/a"]],
  ]);
});

test("no row of one asking is a row of the next", () => {
  const ids = (id: string) =>
    projectRows([agent("a", { question: question(id) })], [])[0]?.children?.[0]?.children?.map((row) => row.id) ?? [];
  assert.equal(new Set([...ids("q1"), ...ids("q2")]).size, 8);
});

test("a summary has what it is doing, the branch, the model and the context", () => {
  const busy = { activity: "working", doing: "reading", branch: "fix", model: "opus" };
  assert.equal(summary(agent("a", { ...busy, context: { used: 50, limit: 200 } })), "reading · fix · opus · 25%");
  assert.equal(summary(agent("a", { context: { used: 12_400 }, managed: false })), "idle · observed · claude · 12k");
});

test("words from a later release do no harm", () => {
  assert.equal(summary(agent("a", { status: "dreaming" })), "dreaming · claude");
  assert.equal(fate({ ...message("m", "queued"), heldBy: "quota" }), "held for: quota");
});

test("accepting takes the yes for this once, and only of an approval", () => {
  assert.deepEqual([verdict(question("q"), true), verdict(question("q"), false)], [2, 3]);
  assert.equal(
    verdict(question("q", { options: [option("Yes", { grants: "mode" }), option("Yes")] }), true),
    undefined,
  );
  assert.equal(verdict(question("q", { kind: "choice" }), true), undefined);
});

test("filters are those of agentd list", () => {
  const words = ["all", "active", "done", "working", "idle", "reading"];
  const passed = (more: Partial<Agent>) => words.filter((word) => matches(agent("a", more), word));
  assert.deepEqual(passed({ activity: "working", doing: "reading" }), ["all", "active", "working", "reading"]);
  assert.deepEqual(passed({ status: "done", unseen: true }), ["all", "done"]);
  assert.deepEqual(passed({ status: "failed", unseen: true }), ["all"]);
});

test("a narrow row has the time, the changes and the task before the rest", () => {
  const changes = { files: 3, added: 42, removed: 7 };
  const busy = agent("a", { activity: "working", stateSince: "2026-01-01T00:00:00Z", changes, branch: "fix" });
  const at = (time: string) => summary(busy, { task: "## Fix it\nnow", now: Date.parse(`2026-01-01T${time}Z`) });
  assert.equal(at("00:00:59"), "working <1m · +42 -7 · Fix it · fix · claude");
  assert.match(at("01:05:00"), /^working 1h 5m · /);
});

test("a folded row asks the daemon for nothing, and an unfolded one says why it has no files", () => {
  const changed = agent("a", { turnNumber: 2, changes: { files: 1, added: 1, removed: 0 } });
  const sources = {
    turns: () => assert.fail(),
    diff: () => "git failed",
    isUnfolded: (fold: string) => fold === "changes a",
  };
  const labels = workRows(changed, [], sources).map(({ label, children }) => [label, children?.[0]?.label]);
  assert.deepEqual(labels, [
    ["To review", "git failed"],
    ["Turns", "Loading…"],
  ]);
});
