// Names for the branch of a worktree. The daemon has the last word, and these only answer sooner.

const faults: [RegExp, string][] = [
  [/^$/, "Give a branch name."],
  [/[ \p{Cc}]/u, "A branch name has no spaces."],
  [/[~^:?*[\\]/, "A branch name has none of ~ ^ : ? * [ \\."],
  [/\.\.|@\{|\/\//, "A branch name has none of .. @{ //."],
  [/^[-/]|(^|\/)\./, "A branch name cannot start with - or /, and no part of it with a dot."],
  [/[./]$|\.lock(\/|$)/, "A branch name cannot end with a dot or /, and no part of it with .lock."],
  [/^(HEAD|@)$/, "Git keeps that name for itself."],
];

/** Why git would refuse a branch name, if it would. */
export function branchFault(name: string): string | undefined {
  return faults.find(([pattern]) => pattern.test(name))?.[1];
}

/** A name from a task's first words, which is none of those taken. */
export function branchFor(task: string, taken: (string | undefined)[]): string {
  const words = task.toLowerCase().match(/[\p{L}\p{N}]{1,20}/gu) ?? [];
  const stem = words.slice(0, 4).join("-");
  let name = stem;
  for (let n = 2; stem && taken.includes(name); n++) name = `${stem}-${n}`;
  return name;
}
