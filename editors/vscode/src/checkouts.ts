// Finding an agent's own copy of a file, where a project has several checkouts.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import type { Reader } from "./quote";

function contents(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8").trim();
  } catch {
    return undefined;
  }
}

/** The path without symbolic links, as far as it exists. */
export function real(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(real(dirname(path)), basename(path));
}

/** The work trees that hold a path, innermost first, each with the git folder that all of its checkouts share. */
function checkoutsOf(path: string): { root: string; repository: string }[] {
  const outer = dirname(path) === path ? [] : checkoutsOf(dirname(path));
  const marker = join(path, ".git");
  if (!existsSync(marker)) return outer;
  const gitDir = resolve(path, contents(marker)?.replace(/^gitdir: /, "") ?? ".git");
  return [{ root: path, repository: real(resolve(gitDir, contents(join(gitDir, "commondir")) ?? ".")) }, ...outer];
}

/** Where a file is, or would be, in the agent's checkout. A file of another project stays where it is. */
export function copyFor(agent: Reader, path: string): string {
  const home = agent.checkout ?? agent.cwd;
  if (agent.host || !home || !isAbsolute(path)) return path;
  // A file that is itself a link keeps its name.
  const file = join(real(dirname(path)), basename(path));
  const agents = checkoutsOf(real(home));
  for (const { root, repository } of checkoutsOf(file)) {
    const same = agents.find((checkout) => checkout.repository === repository);
    if (same) return join(same.root, relative(root, file));
  }
  return path;
}
