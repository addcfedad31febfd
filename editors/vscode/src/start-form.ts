// "Start Agent": one picker whose text is the first task, and whose rows start the agent or change what is started.

import { basename } from "node:path";
import * as vscode from "vscode";
import { branchFault, branchFor } from "./branches";
import type { Client } from "./client";
import type { Kind, StartParams } from "./protocol";
import { joined, line } from "./text";
import { ask, listedAsGiven, preferring, settings } from "./ui";

interface Form {
  host?: string;
  kinds: Kind[];
  kind: Kind;
  cwd?: string;
  task: string;
  /** Whether it may start other agents. */
  delegate?: boolean;
}

type Step = "start" | "worktree" | "setup" | "kind" | "delegate" | "folder" | "machine";

/** `usual` is the kind that is offered first. */
export async function askWhatToStart(client: Client, usual: string | undefined): Promise<StartParams | undefined> {
  const { daemon } = await client.connected();
  const { hosts } = daemon.capabilities["host/list"] ? await client.call("host/list", {}) : { hosts: [] };
  const formFor = async (host: string | undefined, task: string): Promise<Form> => {
    const { kinds: all } = await client.call("kind/list", { host });
    const installed = preferring(all, ({ kind }) => kind === usual).filter((kind) => kind.installed);
    const kinds = preferring(installed, ({ kind }) => kind === settings().get("defaultAgent"));
    if (kinds[0]) return { host, task, kinds, kind: kinds[0], cwd: knownFolders(client, host)[0] };
    const names = all.map(({ name }) => name).join(", ");
    throw new Error(`No AI CLI is on PATH. Install one of ${names}, or add a profile to config.toml.`);
  };
  const pickMachine = () => {
    const others = hosts.map(({ name, connected, error }) => ({
      host: name,
      label: `$(remote) ${line(name)}`,
      description: connected ? "" : line(error ?? "not connected"),
    }));
    const items = [{ label: "$(vm) This machine", host: undefined }, ...others];
    return vscode.window.showQuickPick(items, { title: "Start on which machine?" });
  };

  // This machine may have no CLI although another has.
  let form = await formFor(undefined, "").catch(async (error: unknown) => {
    if (hosts.length === 0) throw error;
    const machine = await pickMachine();
    return machine && formFor(machine.host, "");
  });
  while (form) {
    const step = await pickStep(form, hosts.length > 0);
    if (!step) return undefined;
    if (step === "machine") {
      const machine = await pickMachine();
      if (machine) form = await formFor(machine.host, form.task);
    } else if (step === "kind") {
      form.kind = (await pickKind("Start which agent?", form.kinds)) ?? form.kind;
    } else if (step === "delegate") {
      form.delegate = !form.delegate;
    } else {
      if (step === "folder" || !form.cwd) form.cwd = (await pickFolder(client, form.host)) ?? form.cwd;
      if (step === "folder" || !form.cwd) continue;
      const { kind, host, cwd } = form;
      const delegate = (kind.takesMcp && form.delegate) || undefined;
      const params = { kind: kind.kind, host, cwd, prompt: form.task.trim() || undefined, delegate };
      if (step === "start") return params;
      const worktree = await askWorktree(client, form.task, step === "setup");
      if (worktree) return { ...params, worktree };
    }
  }
  return undefined;
}

/** Shows the form, and keeps what is typed as its task. */
function pickStep(form: Form, hasHosts: boolean): Promise<Step | undefined> {
  const picker = listedAsGiven(vscode.window.createQuickPick<vscode.QuickPickItem & { step: Step }>());
  const row = (step: Step, icon: string, label: string, description = "") => {
    return { step, label: `$(${icon}) ${line(label)}`, description: line(description), alwaysShow: true };
  };
  const { kind, cwd, host } = form;
  const delegates = !!kind.delegate || (!!kind.takesMcp && !!form.delegate);
  const notes = joined(", ", kind.experimental && "experimental", delegates && "may start other agents");
  const toggle = form.delegate
    ? row("delegate", "circle-slash", "Do not let it start other agents")
    : row("delegate", "organization", "Let it start other agents", "and ask them, in this project");
  const placeholder = "Type its first task, or leave this empty";
  Object.assign(picker, { title: "Start an agent", placeholder, ignoreFocusOut: true });
  picker.items = [
    row("start", "play", `Start ${kind.name} in ${cwd ? basename(cwd) : "a folder…"}`, notes),
    row("worktree", "git-branch", "Start in a worktree…", "on a branch of its own"),
    row("setup", "tools", "Start in a worktree, with a base and a set-up…"),
    row("kind", "hubot", "Change the agent…", kind.name),
    ...(kind.takesMcp && !kind.delegate ? [toggle] : []),
    row("folder", "folder", "Change the folder…", cwd),
    ...(hasHosts ? [row("machine", "vm", "Change the machine…", host ?? "This machine")] : []),
  ];
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      form.task = picker.value;
      resolve(picker.selectedItems[0]?.step);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
    // A value that the picker opens with is selected, so the next key would erase the task.
    picker.value = form.task;
  });
}

export async function pickKind(title: string, kinds: Kind[]): Promise<Kind | undefined> {
  const items = kinds.map((cli) => ({
    cli,
    label: line(cli.name),
    description: line(joined(" · ", cli.experimental && "experimental", cli.command.join(" "))),
  }));
  return (await vscode.window.showQuickPick(items, { title: line(title), matchOnDescription: true }))?.cli;
}

async function pickFolder(client: Client, host: string | undefined): Promise<string | undefined> {
  const known = knownFolders(client, host).map((cwd) => ({
    cwd,
    label: `$(folder) ${line(basename(cwd) || cwd)}`,
    description: line(cwd),
  }));
  const items = [...known, { label: "$(folder-opened) Another folder…", cwd: undefined }];
  const picked = await vscode.window.showQuickPick(items, {
    title: "Start in which folder?",
    matchOnDescription: true,
  });
  return picked && (picked.cwd ?? askFolder(host));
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

async function askWorktree(client: Client, task: string, inFull: boolean): Promise<StartParams["worktree"]> {
  const value = branchFor(
    task,
    client.roster.agents.map(({ branch }) => branch),
  );
  const prompt = "A new branch, or one that exists";
  const branch = (await ask("Worktree: branch", { prompt, value, fault: (name) => branchFault(name.trim()) }))?.trim();
  if (!branch) return undefined;
  if (!inFull) return { branch };
  const base = await ask("Worktree: base", { prompt: "What a new branch starts from; empty for HEAD" });
  if (base === undefined) return undefined;
  const setup = await ask("Worktree: set-up", {
    prompt: "A command to run there first, such as npm ci; empty for none",
  });
  if (setup === undefined) return undefined;
  return { branch, base: base.trim() || undefined, setup: setup.trim() ? [setup] : undefined };
}
