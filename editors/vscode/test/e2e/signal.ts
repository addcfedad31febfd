import { spawnSync } from "node:child_process";

/** Whether a process descends from this one, or from a program in the sandbox, as a holder is. */
function isOurs(pid: number, sandboxRoot: string): boolean {
  const { stdout } = spawnSync("ps", ["-ww", "-o", "ppid=", "-o", "args=", "-p", String(pid)], { encoding: "utf8" });
  const [, parent = "0", args = ""] = /^\s*(\d+) +(.*)/.exec(stdout) ?? [];
  if (Number(parent) === process.pid || args.startsWith(`${sandboxRoot}/`)) return true;
  return Number(parent) > 1 && isOurs(Number(parent), sandboxRoot);
}

/**
 * The one way in which a test sends a signal, to a process that it started or to the group which that leads.
 * A lookup that went wrong may give 0, -1 or 1, and kill(2) takes those for whole groups, or for init.
 */
export function signal(pid: number | undefined, name: NodeJS.Signals | 0, sandboxRoot: string, group = false): void {
  if (pid === undefined || !Number.isInteger(pid) || pid <= 1 || !isOurs(pid, sandboxRoot)) {
    throw new Error(`refusing to signal pid ${String(pid)}: it is no live process of this test`);
  }
  process.kill(group ? -pid : pid, name);
}
