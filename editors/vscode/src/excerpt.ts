// A large file as its changes and the lines around them. VS Code takes seconds to load and compare all of one.

import type { Hunk } from "./protocol";

/** A file of more bytes is shown as an excerpt. */
export const largeBytes = 2 << 20;

const [contextLines, mostLines, widestLine] = [20, 5000, 2000];

const remark = (what: string) => `⋯ ${what} left out of this large file. Review Whole File shows all of it. ⋯`;

/**
 * Each line keeps its number, which comments go by: those that are left out become empty.
 * A remark on changes that are left out names its side, so that the diff editor shows it as a change.
 */
export function excerpt(text: string, hunks: Hunk[], side: "old" | "new"): string {
  const parts: string[] = [];
  let [offset, passed, room] = [0, 0, mostLines];
  const next = () => {
    const start = offset;
    offset = text.indexOf("\n", start) + 1 || text.length;
    passed++;
    return start;
  };
  const keep = (lines: number, whose = "the") => {
    for (let i = 0; i < lines && offset < text.length; i++) {
      const whole = text.slice(next(), offset);
      const isWide = whole.length > widestLine;
      parts.push(isWide ? `${whole.slice(0, widestLine)} ${remark(`The rest of ${whose} line is`)}\n` : whole);
    }
  };
  const ending = /^[^\n]*\r\n/.test(text.slice(0, widestLine)) ? "\r\n" : "\n";
  const skip = (lines: number) => {
    if (lines < 3) {
      keep(lines);
      return;
    }
    const border = remark(`${lines} unchanged lines are`);
    parts.push(border, ending.repeat(lines - 1), border, ending);
    for (let i = 0; i < lines; i++) next();
  };

  for (const hunk of hunks) {
    const lines = hunk[`${side}Lines`];
    const before = hunk[`${side}Start`] - (lines > 0 ? 1 : 0);
    const gap = before - passed;
    if (hunk !== hunks[0]) keep(Math.min(gap, contextLines));
    skip(before - passed - contextLines);
    keep(before - passed);
    room -= Math.min(gap, 2 * contextLines);
    keep(Math.min(lines, room), `the ${side}`);
    room -= Math.max(hunk.oldLines, hunk.newLines);
    if (room < 0) return parts.join("") + (offset < text.length ? remark(`The rest of the ${side} text is`) : "");
  }
  keep(contextLines);
  return parts.join("") + (offset < text.length ? remark("The unchanged end is") : "");
}
