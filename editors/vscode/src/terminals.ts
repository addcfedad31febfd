import * as vscode from "vscode";
import type { Client } from "./client";
import type { Agent } from "./protocol";
import { line } from "./text";

/** One terminal for each agent, running `agentd attach`. Closing it leaves the agent running. */
export class Terminals {
  private readonly open = new Map<string, vscode.Terminal>();
  private readonly closing = vscode.window.onDidCloseTerminal((closed) => {
    for (const [id, terminal] of this.open) if (terminal === closed) this.open.delete(id);
  });

  constructor(private readonly client: Client) {}

  async show(agent: Agent, preserveFocus = false): Promise<void> {
    const { binary } = await this.client.connected();
    let terminal = this.open.get(agent.id);
    if (!terminal || terminal.exitStatus) {
      terminal = vscode.window.createTerminal({
        name: line(agent.name),
        iconPath: new vscode.ThemeIcon("hubot"),
        shellPath: binary.path,
        shellArgs: ["attach", "--", agent.id],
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
    this.closing.dispose();
  }
}
