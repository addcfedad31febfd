// Starting an agent: one that the person describes, or the practice agent of the walkthrough.

import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import { run } from "./binary";
import type { Client } from "./client";
import { handOver } from "./handoff";
import type { Agent, StartParams } from "./protocol";
import type { Target } from "./rows";
import { askWhatToStart } from "./start-form";
import { line } from "./text";
import { needTrust, trustProject } from "./trust";
import { busy, tell } from "./ui";

export interface Starting {
  client: Client;
  context: vscode.ExtensionContext;
  setupOutput: vscode.OutputChannel;
  /** Shows an agent that this window has started. */
  started: (agent: Agent, hasTask: boolean) => Promise<void>;
  keepText: (text: string) => Promise<void>;
}

export function startCommands({ client, context, setupOutput, started, keepText }: Starting) {
  async function launch(params: StartParams): Promise<Agent | undefined> {
    const { worktree, cwd, host } = params;
    if (!worktree) return busy(`Starting ${params.kind}`, client.call("agent/start", params));
    if (!(await trustProject(client, { cwd, host }))) return undefined;
    const showOutput = () => setupOutput.show(true);
    client.once("setupOutput", showOutput);
    const title = line(`Setting up ${worktree.branch}`);
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    return vscode.window.withProgress(options, async (_, cancel) => {
      try {
        return await client.call("agent/start", params, cancel);
      } catch (error) {
        if (cancel.isCancellationRequested) return undefined;
        throw error;
      } finally {
        client.off("setupOutput", showOutput);
      }
    });
  }

  async function start(): Promise<void> {
    needTrust();
    const params = await askWhatToStart(client, context.globalState.get("lastKind"));
    if (!params) return;
    void context.globalState.update("lastKind", params.kind);
    let agent: Agent | undefined;
    try {
      agent = await launch(params);
    } finally {
      if (!agent && params.prompt) await keepText(params.prompt);
    }
    if (agent?.warning) tell("Warning", `${agent.name}: ${agent.warning}`);
    if (agent) await started(agent, !!params.prompt);
  }

  async function startSuccessor(target: Target): Promise<void> {
    const agent = await handOver(client, target);
    if (agent) await started(agent, true);
  }

  /** It works in a repository of its own, so that it touches no project. */
  async function practise(): Promise<void> {
    needTrust();
    const { binary } = await client.connected();
    const storage = context.globalStorageUri.fsPath;
    await mkdir(storage, { recursive: true });
    const cwd = join(await mkdtemp(join(storage, "walkthrough-")), "practice");
    await run("git", "init", "--quiet", cwd);
    await writeFile(join(cwd, "notes.txt"), "These notes are for practice.\n");
    const agent = await launch({ kind: "practice", command: [binary.path, "practice"], cwd, prompt: "edit notes.txt" });
    await vscode.commands.executeCommand("agentd.agents.focus");
    if (agent) await started(agent, true);
  }

  // VS Code ticks a step when its context comes true, but not if that was so before it read the walkthrough.
  void client
    .connected()
    .then(() => vscode.commands.executeCommand("welcome.markStepComplete", `${context.extension.id}#start#install`))
    .catch(() => undefined);

  let walkthroughsRead = false;

  /** VS Code takes up to 5 s to read the extensions' walkthroughs when it is first asked for one, and shows another page meanwhile. */
  async function walkthrough(): Promise<void> {
    const { tabGroups } = vscode.window;
    const open = () =>
      vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#start`);
    await open();
    if (walkthroughsRead) return;
    await pause(5500);
    walkthroughsRead = true;
    // Ours is titled Welcome too, so the title cannot tell whether it is there.
    const tab = tabGroups.activeTabGroup.activeTab;
    if (!tab || !/^(Welcome$|Walkthrough: (?!.*agentd))/.test(tab.label)) return;
    // A tab would keep another walkthrough's title.
    if (tab.label !== "Welcome") await tabGroups.close(tab);
    await open();
  }

  return { start, handOver: startSuccessor, practise, walkthrough };
}
