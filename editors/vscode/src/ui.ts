// Notifications, pickers and settings. All text that goes through here is made inert.

import * as vscode from "vscode";
import { byUrgency, icons, stateOf, summary } from "./describe";
import { type Agent, messageOf } from "./protocol";
import type { Roster } from "./roster";
import type { Target } from "./rows";
import { joined, line } from "./text";

export interface Button {
  title: string;
  run: () => unknown;
}

/** A button that runs one of the extension's commands. */
export function button(title: string, command: string, target: Target = {}): Button {
  return { title, run: () => vscode.commands.executeCommand(`agentd.${command}`, target) };
}

/** Shows a notification, without waiting for it. */
export function tell(level: "Information" | "Warning" | "Error", text: string, ...buttons: Button[]): void {
  const items = buttons.map(({ title, run }) => ({ title: line(title, 40), run }));
  // A notification with no button is cut to one line.
  if (items.length === 0 && text.length > 55) items.push({ title: "OK", run: () => undefined });
  void reporting(async () => (await vscode.window[`show${level}Message`](line(text, 900), ...items))?.run());
}

/** Runs an action, and shows its error if it has one. */
export async function reporting(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    tell("Error", messageOf(error));
  }
}

/** A button that is pressed while VS Code fetches its row again comes without the row. */
export function rowChanged(): never {
  throw new Error("That row was changing, so nothing was done. Try again.");
}

/** Says in the status bar that something went well. */
export function confirm(text: string): void {
  vscode.window.setStatusBarMessage(`$(check) ${line(text)}`, 8000);
}

export function busy<T>(title: string, work: Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: line(title) }, () => work);
}

/** Asks for a line of text. A click elsewhere does not lose it. */
export function ask(title: string, options: { prompt?: string; value?: string } = {}): Thenable<string | undefined> {
  const prompt = options.prompt && line(options.prompt, 500);
  return vscode.window.showInputBox({ title: line(title), prompt, value: options.value, ignoreFocusOut: true });
}

export function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("agentd");
}

const contexts = new Map<string, unknown>();

/** Sets `agentd.NAME` for the `when` clauses of package.json. */
export function setContext(name: string, value: string | boolean): void {
  if (contexts.get(name) === value) return;
  contexts.set(name, value);
  void vscode.commands.executeCommand("setContext", `agentd.${name}`, value);
}

/** Moves the items that pass a test to the front. */
export function preferring<T>(items: T[], test: (item: T) => boolean): T[] {
  return [...items.filter(test), ...items.filter((item) => !test(item))];
}

export async function pickAgent(title: string, agents: Agent[]): Promise<Agent | undefined> {
  if (agents.length === 0) {
    tell("Information", "There is no agent for that.", button("Start Agent", "start"));
    return undefined;
  }
  const items = agents.map((agent) => ({
    agent,
    label: line(agent.name),
    iconPath: new vscode.ThemeIcon(icons[stateOf(agent)].id),
    description: line(summary(agent)),
    detail: line(joined(" · ", agent.title, agent.cwd)),
  }));
  return (await vscode.window.showQuickPick(items, { title, matchOnDetail: true, ignoreFocusOut: true }))?.agent;
}

/** The target's agent or, when a command has no target, one that the person picks. */
export async function agentFor(
  roster: Roster,
  target: Target,
  title: string,
  fits: (agent: Agent) => boolean,
): Promise<Agent | undefined> {
  if (target.lost) rowChanged();
  if (!target.agent) return pickAgent(title, roster.agents.filter(fits).sort(byUrgency));
  const agent = roster.agent(target.agent);
  if (!agent) throw new Error("That agent is no longer there.");
  return agent;
}
