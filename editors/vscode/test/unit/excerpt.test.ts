import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { excerpt, heading, onlySide, placeIn, realLines, sectionsOf } from "../../src/excerpt";

const numbered = (count: number) => Array.from({ length: count }, (_, i) => `line ${i + 1}`);

/** Both excerpts, from git's own comparison. */
function excerpts(before: string, after: string): { old: string; new: string } {
  const cwd = mkdtempSync(join(tmpdir(), "excerpt-"));
  writeFileSync(join(cwd, "a"), before);
  writeFileSync(join(cwd, "b"), after);
  const options = { cwd, env: { PATH: process.env.PATH }, encoding: "utf8", maxBuffer: Infinity } as const;
  const sections = sectionsOf(spawnSync("git", ["diff", "--no-index", "a", "b"], options).stdout);
  rmSync(cwd, { recursive: true });
  return { old: excerpt(sections, "old"), new: excerpt(sections, "new") };
}

for (const ending of ["\n", "\r\n"]) {
  test(`each line of an excerpt knows its number, also one that looks like a remark (${JSON.stringify(ending)})`, () => {
    const old = numbered(1000).with(498, "⋯ lines 7–9 ⋯").with(499, "").with(501, "@@ -1 +1 @@");
    const files = { old, new: old.toSpliced(541, 2).toSpliced(500, 0, "++ added").with(0, "first") };
    const shown = excerpts(files.old.join(ending), files.new.join(ending));
    for (const side of ["old", "new"] as const) {
      const [lines, numbers] = [shown[side].split("\n"), realLines(shown[side], side)];
      const own = numbers.filter(Boolean).map((number) => files[side][number - 1]);
      assert.equal(own.length, side === "old" ? 18 : 17);
      assert.deepEqual(
        lines.filter((_, at) => numbers[at]),
        own,
      );
      assert.deepEqual(
        lines.filter((_, at) => !numbers[at]),
        [heading, "⋯ lines 1–4 ⋯", "⋯ lines 498–504, formerly 498–503 ⋯", "⋯ lines 540–545, formerly 539–546 ⋯", ""],
      );
    }
  });
}

test("a byte order mark, a lone carriage return and a last line end shift no line", () => {
  assert.deepEqual(excerpts("\uFEFFa\rb\nc\n", "\uFEFFa\rb\nc"), {
    old: `${heading}\n⋯ lines 1–2 ⋯\na␍b\nc\n`,
    new: `${heading}\n⋯ lines 1–2 ⋯\na␍b\nc`,
  });
});

test("changes that are left out are said to be, on each side in other words", () => {
  const added = excerpt([onlySide(numbered(9000).join("\n"), "new")], "new");
  assert.match(added, /\nline 5000\n⋯ The rest of the new text is left out. ⋯$/);
  assert.deepEqual(realLines(added, "new").slice(-2), [5000, 0]);
  const many = excerpts(numbered(9000).join("\n"), numbered(9000).join("\n").replaceAll("0\n", "0!\n"));
  for (const side of ["old", "new"] as const) {
    assert.equal(realLines(many[side], side).filter(Boolean).length, 5000);
    assert.ok(many[side].endsWith(`The rest of the ${side} text is left out. ⋯`));
  }
  const wide = excerpts("x".repeat(1e6) + "old", "x".repeat(1e6) + "new");
  assert.ok(wide.old.length < 3000);
  assert.notEqual(wide.old, wide.new);
});

test("a comment shows at its code, and one on lines that are left out where they would be", () => {
  const old = numbered(1000).with(100, "}").with(500, "}");
  const text = excerpts(old.join("\n"), old.with(99, "one").with(499, "two").join("\n")).new;
  const numbers = realLines(text, "new");
  const place = (code: string, line: number) => {
    const [at, isLeftOut] = placeIn(text, numbers, code, line);
    return isLeftOut ? text.split("\n")[at] : numbers[at];
  };
  assert.equal(place("}", 501), 501);
  assert.equal(place("}", 502), 501);
  assert.equal(place("two\n}", 520), 500);
  assert.equal(place("gone", 499), 499);
  assert.equal(place("}", 300), "⋯ lines 497–503 ⋯");
  assert.equal(place("line 900", 900), "");
});
