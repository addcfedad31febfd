// Finding and running the agentd binary.

import { execFile } from "node:child_process";
import { accessSync, chmodSync, constants, existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";

/** A fault that trying again will not mend. Its message gives the remedy. */
export class SetupError extends Error {}

export interface Binary {
  path: string;
  version: string;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Takes the setting, else the bundled binary, else PATH. No relative path counts: it could lead into a workspace. */
export function locate(setting: string, bundled: string, searchPath: string): string {
  const given = setting.trim().replace(/^~(?=\/)/, () => homedir());
  if (given.includes("/")) {
    if (isAbsolute(given) && isProgram(given)) return given;
    const fault = isAbsolute(given) ? "where there is no program" : "which is not an absolute path";
    throw new SetupError(`The setting agentd.path is ${given}, ${fault}. Correct it or clear it.`);
  }
  if (!given && existsSync(bundled)) {
    // Some ways of installing an extension lose its files' modes.
    if (!isProgram(bundled)) chmodSync(bundled, 0o755);
    return bundled;
  }
  const name = given || "agentd";
  const folders = searchPath.split(delimiter).filter(isAbsolute);
  const found = folders.map((folder) => join(folder, name)).find(isProgram);
  if (found) return found;
  throw new SetupError(
    `${name} is not on PATH. Install it, set agentd.path to it, or install this extension's package for your platform, which includes it.`,
  );
}

/** The editor's environment, less the variables that belong to the extension host itself. */
export function environment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(ELECTRON|VSCODE)_/.test(name)));
}

export async function run(path: string, ...args: string[]): Promise<string> {
  const running = promisify(execFile)(path, args, {
    env: environment(),
    cwd: "/",
    timeout: 60_000,
    maxBuffer: 64 << 20,
  });
  running.child.stdin?.end();
  return (await running).stdout;
}

/** Makes sure that the program is agentd, and runs on this machine. */
export async function identify(path: string): Promise<Binary> {
  try {
    const { version } = JSON.parse(await run(path, "version", "--json")) as { version?: unknown };
    if (typeof version === "string") return { path, version };
  } catch {
    // Every way of failing has the same remedy.
  }
  throw new SetupError(
    `${path} is not agentd, or is built for another platform: it does not answer "version --json". Set agentd.path to the right binary.`,
  );
}
