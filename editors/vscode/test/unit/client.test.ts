import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { after, test } from "node:test";
import { environment, identify, locate } from "../../src/binary";
import { Client } from "../../src/client";

const root = mkdtempSync(join(tmpdir(), "agentd-vscode-"));
after(() => rmSync(root, { recursive: true }));

function script(name: string, body = "", mode = 0o755): string {
  const path = join(root, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode });
  return path;
}

test("the binary is the setting's, else the bundled one, else the one on PATH", () => {
  const [own, bundled, onPath] = [script("own/agentd"), script("bundled/agentd", "", 0o644), script("path/agentd")];
  assert.equal(locate(own, bundled, dirname(onPath)), own);
  assert.equal(locate("", bundled, dirname(onPath)), bundled);
  assert.ok(statSync(bundled).mode & 0o100);
  assert.equal(locate("", join(root, "none"), dirname(onPath)), onPath);
  assert.throws(() => locate("", join(root, "none"), root), /not on PATH. Install it/);
});

test("no relative path leads to a binary", () => {
  const near = relative(".", script("near/agentd"));
  assert.throws(() => locate(near, "", ""), /not an absolute path/);
  assert.throws(() => locate("", join(root, "none"), dirname(near)), /not on PATH/);
});

test("another program is not taken for agentd", async () => {
  await assert.rejects(identify(script("other", "echo usage")), /is not agentd.*Set agentd.path/);
});

test("agents do not inherit the extension host's variables", () => {
  Object.assign(process.env, { ELECTRON_RUN_AS_NODE: "1", CLAUDE_CODE_SSE_PORT: "7" });
  assert.deepEqual([environment().ELECTRON_RUN_AS_NODE, environment().CLAUDE_CODE_SSE_PORT], [undefined, "7"]);
});

async function failureOf(path: string) {
  const client = new Client(
    () => Promise.resolve({ path, version: "1" }),
    () => undefined,
  );
  client.connect();
  await assert.rejects(client.connected());
  client.dispose();
  return client.link;
}

test("another protocol version names the side that is behind", async () => {
  const refusing = (reason: string) => {
    const reply = JSON.stringify({ jsonrpc: "2.0", id: 0, error: { code: 1006, message: "behind", data: { reason } } });
    return script(
      reason,
      `read header; printf 'Content-Length: ${reply.length}\\r\\n\\r\\n%s' '${reply}'; exec cat >/dev/null`,
    );
  };
  assert.deepEqual(await failureOf(refusing("daemonBehind")), {
    state: "failed",
    problem: "behind",
    daemonBehind: true,
  });
  assert.deepEqual(await failureOf(refusing("clientBehind")), {
    state: "failed",
    problem: "Update this extension: behind",
    daemonBehind: false,
  });
});

test("a daemon that cannot start is given up, in its own words", async (t) => {
  t.mock.method(globalThis, "setTimeout", (retry: () => void) => void setImmediate(retry));
  const link = await failureOf(script("broken", "echo 'the disk is full' >&2; exit 1"));
  assert.deepEqual(link, { state: "failed", problem: "the disk is full", daemonBehind: false });
});
