// Notifications, pickers and settings. All text that goes through here is made inert.

import * as vscode from "vscode";
import { byUrgency, iconOf, summary } from "./describe";
import { ignoredClick, Motion } from "./motion";
import { type Choice, choose } from "./picker";
import { type Agent, messageOf } from "./protocol";
import type { Roster } from "./roster";
import type { Target } from "./rows";
import { inert, joined, line } from "./text";
import { caughtUp } from "./window";

export interface Button {
  title: string;
  run: () => unknown;
  /** It does something to an agent, where another button only shows something. */
  acts?: boolean;
}

const acting = [
  ...["accept", "refuse", "interrupt", "continue", "stop", "resume", "resumePlan"],
  ...["cancelMessage", "retry", "retryMessage", "sendNow", "sendReview", "acceptReview", "deleteComment"],
];

/** Whether a command does something to an agent at once, with no further step. */
export function acts(command: string, target: Target): boolean {
  return acting.includes(command) || (command === "answer" && target.option !== undefined);
}

/** A button that runs one of the extension's commands. */
export function button(title: string, command: string, target: Target = {}): Button {
  return { title, run: () => vscode.commands.executeCommand(`agentd.${command}`, target), acts: acts(command, target) };
}

type Level = "Information" | "Warning" | "Error";

/** Each notification that comes or goes moves the others. */
const notifications = new Motion();

/** Shows a notification, without waiting for it. */
export function tell(level: Level, text: string, ...buttons: Button[]): void {
  void show(level, text, buttons);
}

/** Shows a notification until it is closed. A click closes it, so after one that is ignored it is shown again. */
export async function show(level: Level, text: string, buttons: Button[]): Promise<void> {
  const items = buttons.map((item) => ({ ...item, title: line(item.title, 40) }));
  // A notification with no button is cut to one line.
  if (items.length === 0 && text.length > 55) items.push({ title: "OK", run: () => undefined });
  for (let shown = text; ; shown = `${ignoredClick} ${text}`) {
    notifications.stirUntil(caughtUp());
    const clicked = await vscode.window[`show${level}Message`](line(shown, 900), ...items);
    if (clicked?.acts && !notifications.takesClick()) continue;
    Motion.uncover();
    if (clicked) void reporting(clicked.run);
    return;
  }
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

interface Asking {
  prompt?: string;
  value?: string;
  /** Says what is wrong with the text, as it is typed. */
  fault?: (text: string) => string | undefined;
}

/** Asks for a line of text. A click elsewhere does not lose it. */
export function ask(title: string, { prompt, value, fault }: Asking = {}): Thenable<string | undefined> {
  const words = { title: line(title), prompt: prompt && line(prompt, 500) };
  return vscode.window.showInputBox({ ...words, value, validateInput: fault, ignoreFocusOut: true });
}

/** Says in a dialog what a step will do, and gives the choice that the person agrees to. */
export function agreed(question: string, detail: string, ...choices: string[]): Thenable<string | undefined> {
  return vscode.window.showWarningMessage(line(question), { modal: true, detail: inert(detail) }, ...choices);
}

/** Keeps VS Code from sorting a picker's rows by what is typed. The property is missing from its typings. */
export function listedAsGiven<T extends vscode.QuickPickItem>(picker: vscode.QuickPick<T>): vscode.QuickPick<T> {
  return Object.assign(picker, { sortByLabel: false });
}

/** What a command from the palette is for. Nothing is picked by a second Enter that follows the first. */
export async function pickOne<T extends Choice>(target: Target, title: string, items: T[], none: string) {
  if (target.lost) rowChanged();
  if (items.length > 0) return (await choose({ title, items, filters: true }))?.[0];
  tell("Information", none);
  return undefined;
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

/** With `careful`, a second Enter or click that follows the one which opened the list picks nobody. */
export async function pickAgent(title: string, agents: Agent[], careful = false): Promise<Agent | undefined> {
  if (agents.length === 0) {
    tell("Information", "There is no agent for that.", button("Start Agent", "start"));
    return undefined;
  }
  const items = agents.map((agent) => ({
    agent,
    label: line(agent.name),
    iconPath: new vscode.ThemeIcon(iconOf(agent).id),
    description: line(summary(agent)),
    detail: line(joined(" · ", agent.title, agent.cwd)),
  }));
  if (careful) return (await choose({ title, items, filters: true }))?.[0]?.agent;
  return (await vscode.window.showQuickPick(items, { title, matchOnDetail: true, ignoreFocusOut: true }))?.agent;
}

/** The target's agent or, when a command has no target, one that the person picks. */
export async function agentFor(
  roster: Roster,
  target: Target,
  title: string,
  fits: (agent: Agent) => boolean,
  careful = false,
): Promise<Agent | undefined> {
  if (target.lost) rowChanged();
  if (!target.agent) return pickAgent(title, roster.agents.filter(fits).sort(byUrgency), careful);
  const agent = roster.agent(target.agent);
  if (!agent) throw new Error("That agent is no longer there.");
  return agent;
}
