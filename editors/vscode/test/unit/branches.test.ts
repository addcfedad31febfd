import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { branchFault, branchFor } from "../../src/branches";

test("a branch name is refused exactly when git refuses it", () => {
  const names =
    "fix/login 修正 a.b a@b a-lock -a .a a/.b a. a/ /a a//b a..b a.lock a.lock/b a@{b HEAD a~ a^ a:b a? a* a[ a\\b";
  for (const name of [...names.split(" "), "", "a b", "a\tb"]) {
    const { status } = spawnSync("git", ["check-ref-format", "--branch", name], { cwd: "/" });
    assert.equal(branchFault(name) === undefined, status === 0, name);
  }
});

test("a branch is named after its task, and not as another agent's", () => {
  assert.equal(branchFor("Fix the ../login: page, now", []), "fix-the-login-page");
  assert.equal(branchFor("Größe prüfen", ["größe-prüfen", undefined]), "größe-prüfen-2");
  assert.equal(branchFor("?", [""]), "");
});
