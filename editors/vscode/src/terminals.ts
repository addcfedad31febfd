import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { Client } from "./client";
import { linkFiles } from "./links";
import type { Agent } from "./protocol";
import { line } from "./text";

/** One terminal for each agent, running `agentd attach`. Closing it leaves the agent running. */
export class Terminals {
  private readonly open = new Map<string, vscode.Terminal>();
  private readonly listeners = [
    vscode.window.onDidCloseTerminal((closed) => {
      for (const [id, terminal] of this.open) if (terminal === closed) this.open.delete(id);
    }),
    vscode.window.onDidChangeActiveTerminal(() => this.retitle()),
    linkFiles((linked) => this.client.roster.agent([...this.open].find(([, terminal]) => terminal === linked)?.[0])),
  ];
  /** The terminals whose agents have been renamed, with their new names. */
  private readonly renamed = new WeakMap<vscode.Terminal, string>();

  constructor(private readonly client: Client) {
    client.roster.on("agent", (agent, before) => {
      const terminal = this.open.get(agent.id);
      if (!terminal || !before || before.name === agent.name) return;
      this.renamed.set(terminal, line(agent.name));
      this.retitle();
    });
  }

  async show(agent: Agent, preserveFocus = false): Promise<void> {
    const { binary } = await this.client.connected();
    let terminal = this.open.get(agent.id);
    if (!terminal || terminal.exitStatus) {
      terminal = vscode.window.createTerminal({
        name: line(agent.name),
        iconPath: new vscode.ThemeIcon("hubot"),
        shellPath: binary.path,
        shellArgs: ["attach", "--", agent.id],
        // VS Code's own links start from here.
        cwd: !agent.host && agent.cwd && existsSync(agent.cwd) ? agent.cwd : undefined,
        // A terminal that VS Code restored would be unknown here, and the agent would get a second.
        isTransient: true,
        // Keeps other extensions from typing into it, as they do to activate an environment.
        hideFromUser: true,
      });
      this.open.set(agent.id, terminal);
    }
    terminal.show(preserveFocus);
    if (agent.unseen) await this.client.call("agent/markSeen", { agent: agent.id });
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  /** VS Code can rename only the active terminal, so the others wait for their turn. */
  private retitle(): void {
    const active = vscode.window.activeTerminal;
    const name = active && this.renamed.get(active);
    if (!name) return;
    this.renamed.delete(active);
    void vscode.commands.executeCommand("workbench.action.terminal.renameWithArg", { name });
  }
}
