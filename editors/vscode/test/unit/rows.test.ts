import assert from "node:assert/strict";
import { test } from "node:test";
import { details, fate, matches, summary, verdict } from "../../src/describe";
import { helpersOf } from "../../src/kin";
import { timeWords } from "../../src/limits";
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

test("an edit's detail has a row unless it only draws the change to the file that the next row names", () => {
  const labels = (detail: string) => {
    const asked = question("q", { detail, diff: [{ path: "/p/a.go", before: "", after: "x" }], options: [] });
    return projectRows([agent("a", { question: asked })], [])[0]?.children?.[0]?.children?.map(({ label }) => label);
  };
  assert.deepEqual(labels("a.go\n1 +x"), ["Run it?", "a.go"]);
  assert.deepEqual(labels("../a.go\n1 +x"), ["Run it?", "../a.go\n1 +x", "a.go"]);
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

test("a row says what has stopped an agent, until when, and how near a limit is", () => {
  const at = (day: number, hour: number) => new Date(2026, 0, day, hour, 30).toISOString();
  const now = Date.parse(at(1, 12));
  const words = (more: Partial<Agent>) => summary(agent("a", more), { now }).replace(" · claude", "");
  const limited = (resetsAt?: string) => ({ status: "limited", failure: { kind: "limit", resetsAt } });
  assert.equal(words(limited()), "limited");
  assert.equal(words({ ...limited(at(1, 15)), continuesAt: at(1, 16) }), "limited until 15:30 · continues 16:30");
  assert.equal(words(limited(at(1, 9))), "limited, reset at 09:30");
  assert.equal(words({ status: "failed", failure: { kind: "auth" } }), "failed (auth)");
  assert.equal(words({ status: "failed", failure: { kind: "other" } }), "failed");
  assert.equal(words({ status: "working", doing: "retrying" }), "retrying");
  const limits = [
    { minutes: 300, usedPercent: 82.4 },
    { minutes: 10_080, usedPercent: 10 },
    { minutes: 60, usedPercent: 99, resetsAt: at(1, 9) },
  ];
  assert.equal(words({ limits }), "idle · 5h 82%");
  assert.match(details(agent("a", { limits }), { now }), /^Limits used: 5h 82%, 7d 10%$/m);
  assert.equal(new Set([1, 2, 8, 9].map((day) => timeWords(at(day, 15), now))).size, 4);
});

test("rows say who started whom, and helpers are found through those that have exited", () => {
  const team = [
    agent("a", { helperOf: "c", startedBy: "c" }),
    agent("b", { helperOf: "a", startedBy: "a", handedTo: "c", process: "exited" }),
    agent("c", { helperOf: "b", startedBy: "gone" }),
    agent("d", { startedBy: "a" }),
  ] as const;
  assert.deepEqual(helpersOf(team[0], [...team]), team.slice(1, 3));
  const nameOf = (id: string) => team.find((agent) => agent.id === id)?.name;
  assert.deepEqual(
    projectRows([...team], [], () => ({ nameOf }))[0]?.children?.map(({ description }) => description),
    [
      "idle · helps c · claude",
      "idle · helps b · took over from another agent · claude",
      "idle · took over from a · claude",
      "exited · handed to c · helps a · claude",
    ],
  );
});
