import assert from "node:assert/strict";
import { test } from "node:test";
import { findLines, pathFor, quote } from "../../src/quote";
import { line, shorten, visible, wrapped } from "../../src/text";
import { agent } from "./samples";

test("no link or icon survives, and no character is lost", () => {
  for (const text of ["[a](command:x)", "[[a]](https://x)", "$(bug)", "\\$(bug)", "$$((bug))", "$(sync~spin)"]) {
    assert.doesNotMatch(line(text), /\]\(|\$\(/);
    assert.equal(line(text).replaceAll("\u200b", ""), text);
    assert.equal(line(line(text)), line(text));
  }
});

test("what could hide part of a command is shown", () => {
  assert.equal(line("ls\r\n\n  rm -rf x"), "ls ⏎ rm -rf x");
  assert.equal(visible("a\u202eb\x1b[2K\rc\td\n"), "a\ufffdb\ufffd[2K\ufffdc\td\n");
});

test("shortening splits no character", () => {
  assert.equal(shorten("ab😀😀", 4), "ab…");
  assert.equal(shorten("abcd", 4), "abcd");
});

test("wrapping loses nothing, and gives wide scripts more room", () => {
  assert.deepEqual(wrapped("rm -rf /a/long/path\n\n  ls", 8), ["rm -rf ", "/a/long/", "path", "  ls"]);
  assert.deepEqual(wrapped("日本語の文😀", 8), ["日本語の", "文😀"]);
});

test("a path is relative only inside a local agent's folder", () => {
  const paths = ["/p/src/a.go", "/p/..a", "/p", "/p2/a.go", "Untitled-1"];
  assert.deepEqual(
    paths.map((path) => pathFor(agent("a"), path)),
    ["src/a.go", "..a", ".", "/p2/a.go", "Untitled-1"],
  );
  assert.equal(pathFor(agent("a", { host: "lab" }), "/p/a.go"), "/p/a.go");
});

test("quoted text cannot close its fence", () => {
  const excerpt = { path: "/p/a.md", language: "markdown", text: "```\r\n", lines: { first: 3, last: 3 } };
  assert.equal(quote(agent("a"), excerpt), "In a.md:3\n````markdown\n```\n````");
});

test("a comment is shown at the nearest lines that have its code", () => {
  const text = "a\r\nb\r\nx\r\nx\r\na\r\nb\r\n";
  assert.deepEqual(
    [1, 2, 4, 99].map((near) => findLines(text, "a\nb", near)),
    [1, 1, 5, 5],
  );
  assert.deepEqual(
    [3, 99].map((near) => findLines(text, "gone", near)),
    [3, 7],
  );
});
