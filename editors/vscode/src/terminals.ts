import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { run } from "./binary";
import type { Client } from "./client";
import type { Files } from "./files";
import { linkFiles } from "./links";
import type { Agent } from "./protocol";
import { line } from "./text";
import { settings } from "./ui";

/** The agent to which a terminal is attached. Of a terminal that it has restored, VS Code tells only the process. */
async function attachedTo(terminal: vscode.Terminal): Promise<string | undefined> {
  const pid = await terminal.processId;
  const command = pid ? await run("ps", "-ww", "-o", "args=", "-p", String(pid)).catch(() => "") : "";
  return /agentd\S* attach -- (\S+)\s*$/.exec(command)?.[1];
}

/** One terminal for each agent, running `agentd attach`. Closing it leaves the agent running, and a reload keeps it. */
export class Terminals {
  private readonly open = new Map<string, vscode.Terminal>();
  /** The title that each terminal was last given here. One that the person gives it stays until its agent is renamed. */
  private readonly titles = new WeakMap<vscode.Terminal, string>();
  /** VS Code does not say whether its panel shows. A terminal counts as shown until the person turns to an editor. */
  private inPanel: vscode.Terminal | undefined;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly client: Client,
    files: Files,
  ) {
    const leavePanel = () => (this.inPanel = undefined);
    this.listeners = [
      vscode.window.onDidOpenTerminal((terminal) => this.adopt(terminal)),
      vscode.window.onDidCloseTerminal((closed) => this.open.delete(this.agentIn(closed) ?? "")),
      vscode.window.onDidChangeActiveTerminal((active) => {
        if (active !== this.inPanel) leavePanel();
        this.retitle();
      }),
      vscode.window.onDidChangeTextEditorSelection(({ kind }) => kind && leavePanel()),
      vscode.window.tabGroups.onDidChangeTabs(leavePanel),
      linkFiles(files, (linked) => client.roster.agent(this.agentIn(linked))),
    ];
    for (const terminal of vscode.window.terminals) void this.adopt(terminal);
    client.roster.on("change", () => this.retitle());
  }

  /** With `asTab` it moves to the editor area. Otherwise it stays where it is, or opens where the settings say. */
  async show(agent: Agent, asTab = false): Promise<void> {
    const { binary } = await this.client.connected();
    let terminal = this.open.get(agent.id);
    const inEditor = asTab || settings().get("terminalLocation") === "editor";
    if (!terminal || terminal.exitStatus || (asTab && !tabOf(terminal))) {
      terminal?.dispose();
      terminal = vscode.window.createTerminal({
        name: line(agent.name),
        iconPath: new vscode.ThemeIcon("hubot"),
        shellPath: binary.path,
        shellArgs: ["attach", "--", agent.id],
        // VS Code's own links start from here.
        cwd: !agent.host && agent.cwd && existsSync(agent.cwd) ? agent.cwd : undefined,
        location: inEditor ? vscode.TerminalLocation.Editor : undefined,
        // Keeps other extensions from typing into it, as they do to activate an environment. It rules out a location.
        hideFromUser: !inEditor,
      });
      this.open.set(agent.id, terminal);
      this.titles.set(terminal, line(agent.name));
    }
    terminal.show();
    this.inPanel = terminal;
    if (agent.unseen) await this.client.call("agent/markSeen", { agent: agent.id });
  }

  /** Whether the person is looking at the agent's terminal. */
  isWatched(agent: string): boolean {
    const terminal = this.open.get(agent);
    if (!terminal || !vscode.window.state.focused) return false;
    return tabOf(terminal)?.isActive ?? terminal === this.inPanel;
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private agentIn(terminal: vscode.Terminal): string | undefined {
    return [...this.open].find(([, known]) => known === terminal)?.[0];
  }

  /** Takes up a terminal that was open before the window loaded. */
  private async adopt(terminal: vscode.Terminal): Promise<void> {
    const agent = this.agentIn(terminal) ? undefined : await attachedTo(terminal);
    if (!agent || terminal.exitStatus) return;
    if (!this.open.has(agent)) this.open.set(agent, terminal);
    else if (this.open.get(agent) !== terminal) terminal.dispose();
    this.retitle();
  }

  /** VS Code can rename only the active terminal, so the others wait for their turn. */
  private retitle(): void {
    const active = vscode.window.activeTerminal;
    const agent = active && this.client.roster.agent(this.agentIn(active));
    const name = agent && line(agent.name);
    if (!name || this.titles.get(active) === name) return;
    this.titles.set(active, name);
    void vscode.commands.executeCommand("workbench.action.terminal.renameWithArg", { name });
  }
}

function tabOf({ name }: vscode.Terminal): vscode.Tab | undefined {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.find(({ input, label }) => input instanceof vscode.TabInputTerminal && label === name);
}
