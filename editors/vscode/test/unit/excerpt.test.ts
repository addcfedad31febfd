import assert from "node:assert/strict";
import { test } from "node:test";
import { excerpt } from "../../src/excerpt";

const numbered = (count: number) => Array.from({ length: count }, (_, i) => `line ${i + 1}`);
const hunk = (oldStart: number, oldLines: number, newStart: number, newLines: number) => ({
  ...{ oldStart, oldLines, newStart, newLines },
  text: "",
});

for (const ending of ["\n", "\r\n"]) {
  test(`the sides of an excerpt differ only in the hunks, and lines keep their numbers (${JSON.stringify(ending)})`, () => {
    const before = numbered(1000);
    const edit = (lines: string[]) => lines.toSpliced(541, 2).toSpliced(500, 0, "added").toSpliced(0, 1, "first");
    const hunks = [hunk(1, 1, 1, 1), hunk(500, 0, 501, 1), hunk(542, 2, 542, 0)];
    const old = excerpt(before.join(ending), hunks, "old").split(ending);
    assert.deepEqual(excerpt(edit(before).join(ending), hunks, "new").split(ending), edit(old));
    assert.ok(old.every((text, i) => !text.startsWith("line") || text === `line ${i + 1}`));
    assert.equal(old.filter((text) => text.startsWith("line")).length, 21 + 83);
    for (const border of [21, 479]) assert.match(old[border] ?? "", /459 unchanged lines are left out/);
    assert.match(old.at(-1) ?? "", /unchanged end/);
  });
}

test("changes that are left out are said to be, on each side in other words", () => {
  const added = excerpt(numbered(9000).join("\n"), [hunk(0, 0, 1, 9000)], "new").split("\n");
  assert.equal(added.at(-2), "line 5000");
  assert.match(added.at(-1) ?? "", /rest of the new text is left out/);
  const wide = (side: "old" | "new") => excerpt("x".repeat(1e6) + side, [hunk(1, 1, 1, 1)], side);
  assert.ok(wide("old").length < 3000);
  assert.notEqual(wide("old"), wide("new"));
});
