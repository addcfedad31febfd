// A large file as its changes and the lines around them. VS Code takes seconds to load and compare all of one.

/** A file of more bytes is shown as an excerpt. */
export const largeBytes = 2 << 20;

const [mostLines, widestLine] = [5000, 2000];

export const heading = "⋯ A large file, in part. Review Whole File shows all of it. ⋯";

type Side = "old" | "new";

/** Lines that follow each other in a file. Only the file's last one can lack its line end. */
interface Run {
  start: number;
  lines: string[];
  isUnended?: boolean;
}

type Section = Record<Side, Run>;

/** The hunks of one file's unified diff. */
export function sectionsOf(patch: string): Section[] {
  const sections: Section[] = [];
  let runs: Run[] = [];
  for (const line of patch.split("\n")) {
    const section = sections.at(-1);
    const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
    if (oldStart) {
      sections.push({ old: { start: Number(oldStart), lines: [] }, new: { start: Number(newStart), lines: [] } });
    } else if (line.startsWith("\\")) {
      for (const run of runs) run.isUnended = true;
    } else if (section && line) {
      runs = line.startsWith("-") ? [section.old] : line.startsWith("+") ? [section.new] : [section.old, section.new];
      for (const run of runs) run.lines.push(line.slice(1));
    }
  }
  return sections;
}

/** All of a file that was added or deleted, as far as an excerpt can show it. */
export function onlySide(text: string, side: Side): Section {
  const lines = text.replace(/\n$/, "").split("\n", mostLines + 1);
  const none = { start: 0, lines: [] };
  return { old: none, new: none, [side]: { start: 1, lines, isUnended: !text.endsWith("\n") } };
}

/**
 * One side's text. Each section stands under a line that names its real lines, in the same words on both sides.
 * A remark on changes that are left out names its side, so that the diff editor shows it as a change.
 */
export function excerpt(sections: Section[], side: Side): string {
  const shown = [heading];
  let room = mostLines;
  for (const section of sections) {
    const { start, lines } = section[side];
    if (room > 0) {
      const ranges = [section.new, section.old].filter((run) => run.lines.length > 0).map((run) => rangeOf(run, room));
      shown.push(`⋯ lines ${[...new Set(ranges)].join(", formerly ")} ⋯`);
      for (const [i, line] of lines.slice(0, room).entries()) shown.push(displayed(line, start + i, side));
    }
    if (room <= 0 || lines.length > room) return [...shown, `⋯ The rest of the ${side} text is left out. ⋯`].join("\n");
    room -= Math.max(section.old.lines.length, section.new.lines.length);
  }
  return shown.join("\n") + (sections.at(-1)?.[side].isUnended ? "" : "\n");
}

function rangeOf({ start, lines }: Run, room: number): string {
  return `${start}–${start + Math.min(lines.length, room) - 1}`;
}

function displayed(line: string, number: number, side: Side): string {
  // VS Code would begin a new line at a lone carriage return, where git does not.
  const text = (number === 1 ? line.replace(/^\uFEFF/, "") : line).replace(/\r$/, "").replaceAll("\r", "␍");
  return text.length > widestLine ? `${text.slice(0, widestLine)} ⋯ The rest of the ${side} line is left out. ⋯` : text;
}

/**
 * The file's number for each line of an excerpt, and 0 for a line that is not the file's.
 * They are read from the text, because a document outlasts a restart of the extension.
 */
export function realLines(text: string, side: Side): number[] {
  let [next, last] = [1, 0];
  return text.split("\n").map((line) => {
    if (next <= last) return next++;
    const ranges = /^⋯ lines (\d+)–(\d+)(?:, formerly (\d+)–(\d+))? ⋯$/.exec(line);
    const at = side === "old" && ranges?.[3] ? 3 : 1;
    if (ranges) [next, last] = [Number(ranges[at]), Number(ranges[at + 1])];
    return 0;
  });
}

/**
 * The index of the excerpt's line at which a comment belongs, and whether its code is left out.
 * In the file of an earlier turn, the code may have other numbers than the comment.
 */
export function placeIn(text: string, numbers: number[], code: string, line: number): [at: number, isLeftOut: boolean] {
  const [lines, wanted] = [text.split("\n"), code.split(/\r?\n/)];
  const places = [...lines.keys()].filter((at) => numbers[at] && wanted.every((one, i) => lines[at + i] === one));
  const away = (at: number) => Math.abs((numbers[at] ?? 0) - line);
  const [nearest] = places.sort((a, b) => away(a) - away(b));
  const own = numbers.indexOf(line);
  if (own >= 0) return [nearest ?? own, false];
  // Where the line itself is left out, one of several equal lines is most likely another.
  if (nearest !== undefined && places.length === 1) return [nearest, false];
  const following = numbers.findIndex((number) => number > line);
  return [following < 0 ? lines.length - 1 : following - 1, true];
}
