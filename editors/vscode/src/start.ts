// The steps of "Start Agent": the machine, the kind and the place.

import * as vscode from "vscode";
import type { Client } from "./client";
import type { StartParams } from "./protocol";
import type { Terminals } from "./terminals";
import { line } from "./text";
import { ask, busy, preferring, settings } from "./ui";

export function needTrust(): void {
  if (!vscode.workspace.isTrusted)
    throw new Error("No agent is started from an untrusted workspace. Trust this one first.");
}

export async function startAgent(
  client: Client,
  terminals: Terminals,
  setupOutput: vscode.OutputChannel,
): Promise<void> {
  needTrust();
  const params = await askWhatToStart(client);
  if (!params) return;
  if (!params.worktree?.setup)
    return terminals.show(await busy(`Starting ${params.kind}`, client.call("agent/start", params)));
  setupOutput.show(true);
  const progress = {
    title: line(`Setting up ${params.worktree.branch}`),
    location: vscode.ProgressLocation.Notification,
    cancellable: true,
  };
  await vscode.window.withProgress(progress, async (_, cancel) => {
    try {
      await terminals.show(await client.call("agent/start", params, cancel));
    } catch (error) {
      if (!cancel.isCancellationRequested) throw error;
    }
  });
}

async function askWhatToStart(client: Client): Promise<StartParams | undefined> {
  const machine = await pickMachine(client);
  if (!machine) return undefined;
  const kind = await pickKind(client, machine.host);
  if (!kind) return undefined;
  const place = await pickPlace(client, machine.host);
  return place && { kind, host: machine.host, ...place };
}

async function pickMachine(client: Client): Promise<{ host?: string } | undefined> {
  const { daemon } = await client.connected();
  const { hosts } = daemon.capabilities["host/list"] ? await client.call("host/list", {}) : { hosts: [] };
  if (hosts.length === 0) return {};
  const others = hosts.map(({ name, connected, error }) => ({
    host: name,
    label: `$(remote) ${line(name)}`,
    description: connected ? "" : line(error ?? "not connected"),
  }));
  return vscode.window.showQuickPick([{ label: "$(vm) This machine", host: undefined }, ...others], {
    title: "Start on which machine?",
  });
}

async function pickKind(client: Client, host: string | undefined): Promise<string | undefined> {
  const { kinds } = await client.call("kind/list", { host });
  const installed = kinds.filter((kind) => kind.installed);
  if (installed.length === 0) {
    throw new Error(
      `No AI CLI is on PATH. Install one of ${kinds.map(({ name }) => name).join(", ")}, or add a profile to config.toml.`,
    );
  }
  const usual = settings().get<string>("defaultAgent");
  const items = preferring(installed, ({ kind }) => kind === usual).map(({ kind, name, command }) => ({
    id: kind,
    label: line(name),
    description: line(command.join(" ")),
  }));
  return (await vscode.window.showQuickPick(items, { title: "Start which agent?", matchOnDescription: true }))?.id;
}

async function pickPlace(
  client: Client,
  host: string | undefined,
): Promise<Pick<StartParams, "cwd" | "worktree"> | undefined> {
  const folders = knownFolders(client, host);
  const items = [
    ...folders.map((cwd) => ({
      label: `$(folder) ${line(cwd.replace(/.*\/(?=.)/, ""))}`,
      description: line(cwd),
      cwd,
      branched: false,
    })),
    ...folders.map((cwd) => ({
      label: "$(git-branch) A worktree…",
      description: line(`of ${cwd}`),
      cwd,
      branched: true,
    })),
    { label: "$(folder-opened) Another folder…", cwd: undefined, branched: false },
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title: "Start in which folder?",
    matchOnDescription: true,
  });
  const cwd = picked && (picked.cwd ?? (await askFolder(host)));
  if (!cwd) return undefined;
  if (!picked.branched) return { cwd };
  const worktree = await askWorktree();
  return worktree && { cwd, worktree };
}

/** The workspace's folders or, on another machine, the projects that have agents. */
function knownFolders(client: Client, host: string | undefined): string[] {
  if (host) return [...new Set(client.roster.agents.flatMap((agent) => (agent.host === host && agent.project) || []))];
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
}

async function askFolder(host: string | undefined): Promise<string | undefined> {
  if (host) return (await ask(`Folder on ${host}`, { prompt: "Its path there, such as ~/project" }))?.trim();
  const chosen = await vscode.window.showOpenDialog({
    canSelectFolders: true,
    canSelectFiles: false,
    openLabel: "Start Here",
  });
  return chosen?.[0]?.fsPath;
}

async function askWorktree(): Promise<StartParams["worktree"]> {
  const branch = (await ask("Worktree: branch", { prompt: "A new branch, or one that exists" }))?.trim();
  if (!branch) return undefined;
  const base = await ask("Worktree: base", { prompt: "What a new branch starts from; empty for HEAD" });
  if (base === undefined) return undefined;
  const setup = await ask("Worktree: set-up", {
    prompt: "A command to run there first, such as npm ci; empty for none",
  });
  if (setup === undefined) return undefined;
  return { branch, base: base.trim() || undefined, setup: setup.trim() ? [setup] : undefined };
}
