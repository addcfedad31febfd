import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import type { Agent, Message } from "../../src/protocol";
import { signal } from "./signal";

/** Bounds every wait. It is long because it matters only when a test fails. */
export const patienceMs = Number(process.env.PATIENCE_MS ?? 90_000);

export const tool = (name: string) => resolve("../../.tools/bin", name);

const clis = ["claude", "codex", "pi"];

/** Names what scripts/tools has not installed. In CI that is a failure. */
export function missingTools(): string | false {
  const missing = ["code-server", "chromium", ...clis].filter((name) => !existsSync(tool(name)));
  if (missing.length === 0) return false;
  const complaint = `${missing.join(", ")} not installed; run \`make tools\``;
  if (process.env.CI === "true") throw new Error(complaint);
  console.error(`SKIPPED: ${complaint}`);
  return complaint;
}

/** Tries a check until it passes. */
export async function eventually<T>(check: () => Promise<T> | T): Promise<T> {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(50);
    }
  }
}

/** The first match in a process's output. */
export async function awaitOutput(child: ChildProcess, pattern: RegExp): Promise<string> {
  if (!child.stdout) throw new Error("no output to read");
  for await (const text of createInterface(child.stdout)) {
    const [found] = pattern.exec(text) ?? [];
    if (!found) continue;
    setImmediate(() => child.stdout?.resume());
    return found;
  }
  throw new Error(`${child.spawnfile} ended without printing ${pattern.source}`);
}

interface Places {
  agentd: string;
  root: string;
  home: string;
  work: string;
  model: string;
  env: Record<string, string> & { AGENTD_HOME: string; PATH: string };
  commands: Record<string, string[]>;
}

/** The Go test rig's sandbox: a scratch home, an empty environment and the scripted model. */
export class Sandbox {
  private host: string[] | undefined;

  private constructor(
    private readonly child: ChildProcess,
    readonly at: Places,
  ) {}

  static async open(): Promise<Sandbox> {
    const env = { PATH: process.env.PATH, AGENTD_TEST_BINARY: resolve("out/agentd") };
    const child = spawn("out/sandbox", clis, { env, stdio: ["pipe", "pipe", "inherit"] });
    const box = new Sandbox(child, JSON.parse(await awaitOutput(child, /^\{.*/)) as Places);
    await box.exec("git", "config", "user.name", "Test");
    await box.exec("git", "config", "user.email", "test@example.com");
    return box;
  }

  /** Removes all agents, and fails if a process is left. */
  async close(): Promise<void> {
    await (this.host ? this.closeHost(this.host) : Promise.resolve()).finally(() => this.child.stdin?.end());
    const [code] = (await once(this.child, "exit")) as [number];
    if (code !== 0) throw new Error("the sandbox did not close cleanly");
  }

  async exec(program: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(program, args, { env: this.at.env, cwd: this.at.work, timeout: patienceMs }))
      .stdout;
  }

  /** Runs agentd, as a person would in another terminal. */
  async agentd<T = unknown>(...args: string[]): Promise<T> {
    return JSON.parse(await this.exec(this.at.agentd, "--json", ...args)) as T;
  }

  signal(pid: number | undefined, name: NodeJS.Signals, group = false): void {
    signal(pid, name, this.at.root, group);
  }

  get(name: string): Promise<Agent> {
    return this.agentd("get", name);
  }

  /** Starts an agent, and waits until it is ready. */
  async start(name: string, kind = "practice", cwd = this.at.work, ...flags: string[]): Promise<Agent> {
    const command = kind === "practice" ? [this.at.agentd, "practice", "--think", "0"] : (this.at.commands[kind] ?? []);
    await this.agentd("start", "--name", name, "--kind", kind, "--cwd", cwd, "--", ...command, ...flags);
    return this.wait(name, "ready");
  }

  wait(name: string, state: string): Promise<Agent> {
    return this.agentd("wait", name, "--for", state);
  }

  send(name: string, text: string): Promise<Message> {
    return this.agentd("send", name, "--", text);
  }

  /** Has a practice agent take a turn in which this is done. */
  async turn(name: string, work: () => unknown): Promise<void> {
    const gate = join(this.at.root, randomUUID().slice(0, 8));
    await this.agentd("send", name, `hold ${gate}`, "--wait");
    await work();
    this.write(gate);
    await this.wait(name, "idle");
  }

  async commit(...paths: string[]): Promise<void> {
    await this.exec("git", "add", "--", ...paths);
    await this.exec("git", "commit", "--allow-empty", "-m", "Begin");
  }

  /** The command lines of this sandbox's `agentd attach` processes. */
  async attached(): Promise<string[]> {
    const all = (await this.exec("ps", "-A", "-ww", "-o", "args=")).split("\n");
    return all.filter((command) => command.includes(this.at.root) && command.includes(" attach "));
  }

  messages(name: string): Promise<Message[]> {
    return this.agentd("messages", name);
  }

  /** Tells the model what to do for a prompt that has these words. */
  async script(match: string, ...steps: object[]): Promise<void> {
    const response = await fetch(`${this.at.model}/control/on`, {
      method: "POST",
      body: JSON.stringify({ match, steps }),
    });
    if (!response.ok) throw new Error(await response.text());
  }

  /** Lets the model go on from a gate. */
  async release(gate: string): Promise<void> {
    const response = await fetch(`${this.at.model}/control/release/${gate}`, { method: "POST" });
    if (!response.ok) throw new Error(await response.text());
  }

  /** The texts of the messages that have gone in. */
  async delivered(name: string): Promise<string[]> {
    const messages = await this.messages(name);
    return messages.filter(({ status }) => status === "delivered").map(({ text }) => text);
  }

  /** Writes a file, by its path from the workspace. */
  write(path: string, text = ""): string {
    const full = resolve(this.at.work, path);
    mkdirSync(dirname(full), { recursive: true });
    writeFileSync(full, text);
    return full;
  }

  /** Writes a config.toml in which the practice agent can be started as "trainee". */
  configure(agentdHome: string, more = ""): void {
    const profile = '[agents.trainee]\ncommand = "agentd"\nargs = ["practice", "--think", "0"]\nkind = "practice"\n';
    this.write(join(agentdHome, "config.toml"), profile + more);
  }

  /** Adds another machine: a second daemon with a home of its own, behind a command prefix. */
  addHost(name: string): void {
    const home = join(this.at.root, name);
    this.host = [`HOME=${home}`, `AGENTD_HOME=${home}`, `PATH=${dirname(this.at.agentd)}:/usr/bin:/bin`];
    this.configure(home);
    this.configure(this.at.env.AGENTD_HOME, `[hosts.${name}]\ncommand = ${JSON.stringify(["env", ...this.host])}\n`);
  }

  private async closeHost(variables: string[]): Promise<void> {
    // The first daemon would start the second again.
    this.configure(this.at.env.AGENTD_HOME);
    await this.agentd("daemon", "restart");
    const there = (...args: string[]) => this.exec("env", ...variables, "agentd", "--json", ...args);
    for (const { id, managed } of JSON.parse(await there("list")) as Agent[]) if (managed) await there("rm", id);
    await there("daemon", "stop");
  }

  /** Begins the transcript of a session that agentd did not start, and returns how to add to it. */
  observe(cwd: string, at?: Date): (type: "prompt" | "reply" | "end", text: string) => void {
    const path = this.write(join(this.at.env.AGENTD_HOME, "practice", `${randomUUID()}.jsonl`));
    let lines = 0;
    const add = (type: string, text: string) =>
      appendFileSync(path, JSON.stringify({ type, text, at: at ? new Date(+at + lines++) : new Date() }) + "\n");
    add("session", cwd);
    return add;
  }
}
