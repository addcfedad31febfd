// Agents' text is not to be trusted. These functions keep it text wherever VS Code draws it.

/** Replaces control characters, and those that reorder a line, with a visible mark. */
export function visible(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/**
 * Notifications and input boxes bring `[text](link)` to life, and pickers `$(icon)`, with no way to
 * turn that off. A zero-width space spoils both.
 */
export function inert(text: string): string {
  return visible(text).replace(/([$\]])\(/g, "$1\u200b(");
}

export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "") + "…";
}

/** One inert line, in which each line break is still to be seen. */
export function line(text: string, limit = 200): string {
  const lines = shorten(text.trim(), limit).split(/\r?\n/);
  return inert(lines.flatMap((part) => part.trim() || []).join(" ⏎ "));
}

/** The whole text as inert lines of about that width, for a list that would cut longer ones. */
export function wrapped(text: string, columns: number): string[] {
  return visible(text)
    .split("\n")
    .filter((part) => part.trim())
    .flatMap((part) => {
      // From here up, Unicode has the scripts that are twice as wide.
      const most = /[\u1100-\u11ff\u2e80-\uffff]/.test(part) ? Math.floor(columns / 2) : columns;
      return part.match(new RegExp(`.{1,${most}}$|.{1,${most - 1}}\\s|.{${most}}`, "gsu")) ?? [];
    })
    .map(inert);
}

/** Joins the parts that are there. */
export function joined(separator: string, ...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}

export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

/** The first line that says something, without the marks of a Markdown heading or list. */
export function firstLine(text: string): string {
  return /[^\s#>*-].*/.exec(text.slice(0, 2000).replace(/^```.*|\*\*/gm, ""))?.[0] ?? "";
}

/** As many lines as a dialog has room for, and the number of the others. */
export function listed(lines: string[], most = 15): string {
  return joined("\n", ...lines.slice(0, most), lines.length > most && `and ${lines.length - most} more`);
}
