import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { signal } from "../e2e/signal";

test("a test can signal only what it started", (t) => {
  const kill = t.mock.method(process, "kill", () => true);
  for (const pid of [undefined, NaN, -1, 0, 1, process.pid]) {
    assert.throws(() => signal(pid, 0, "/no/sandbox"), /refusing to signal/);
  }
  const child = spawn("cat");
  t.after(() => child.stdin.end());
  signal(child.pid, 0, "/no/sandbox");
  assert.deepEqual(
    kill.mock.calls.map((call) => call.arguments),
    [[child.pid, 0]],
  );
});
