import * as vscode from "vscode";
import type { Client } from "./client";
import { busyFor, matches, needsYou, statusOf } from "./describe";
import { resetTimes } from "./limits";
import { settleMs } from "./motion";
import { type Agent, isPending, type Message } from "./protocol";
import { type Extras, planRows, projectRows, type Row } from "./rows";
import { count, joined, line } from "./text";
import { RowTree } from "./tree";
import { setContext } from "./ui";
import { Work } from "./work";
import { workRows } from "./work-rows";

/** The notifications of one change come within this time, and are drawn together. */
const drawDelayMs = 2;

/**
 * VS Code takes a view's change at once if there was none for 200 ms, and otherwise holds it back until there is
 * none for that long. So drawing more often would freeze the view, and a draw that changes nothing must tell it nothing.
 */
const drawPeriodMs = 205;

/** After a draw that changed nothing, the next waits for this many times its cost, which bounds the CPU that drawing takes. */
const restFactor = 4;

/** Most messages that nothing holds go in within this time. */
const goingInMs = 1000;

/** A timer stands still while a laptop sleeps, and a time's words depend on the day, so none is longer. */
const hourMs = 3_600_000;

const filters = {
  all: "Every agent",
  active: "Working or waiting",
  waiting: "Asking you something",
  working: "In a turn, or doing background work",
  done: "Finished, and not yet looked at",
  failed: "Its turn or its check failed, and it is not yet looked at",
  limited: "Stopped by a usage limit",
  interrupted: "Interrupted or refused, and not yet looked at",
  idle: "Doing nothing",
  starting: "Not ready yet",
  shell: "At a shell prompt",
  exited: "Its program has ended",
  unknown: "In a state that agentd cannot tell",
  stuck: "With a message that only you can unblock",
  draft: "With text in its input box",
  paused: "With a paused queue",
  observed: "Started outside agentd",
  ...described(
    "Working",
    "thinking compacting reading writing running searching browsing spawning background checking retrying",
  ),
  ...described("Exited", "stopped quit killed crashed lost"),
};

function described(description: string, words: string): Record<string, string> {
  return Object.fromEntries(words.split(" ").map((word) => [word, description]));
}

const windows = new Map([
  [10, "10 minutes"],
  [30, "30 minutes"],
  [120, "2 hours"],
  [1440, "24 hours"],
  [10_080, "7 days"],
  [Infinity, "All time"],
]);

/** The Agents and Plans views, the badge and the status bar item. */
export class AgentsView {
  readonly work: Work;
  private readonly tree = new RowTree(() => this.drawSoon());
  private readonly plans = new RowTree(() => this.drawSoon());
  private readonly plansView = vscode.window.createTreeView("agentd.plans", { treeDataProvider: this.plans });
  private readonly view = vscode.window.createTreeView("agentd.agents", { treeDataProvider: this.tree });
  private readonly status = vscode.window.createStatusBarItem("agentd.status", vscode.StatusBarAlignment.Left);
  private filter: string | undefined;
  private nextDrawAt = 0;
  private keyedAt = -Infinity;
  /** What stands above the rows, and so moves them when it changes. */
  private heading = "";
  private due: NodeJS.Timeout | undefined;
  private expiry: NodeJS.Timeout | undefined;
  private nextMinute: NodeJS.Timeout | undefined;
  private goingIn: NodeJS.Timeout | undefined;
  /** From when each open message has a row. */
  private showsAt = new Map<string, number>();

  constructor(private readonly client: Client) {
    this.status.name = "agentd";
    const drawSoon = () => this.drawSoon();
    client.roster.on("change", drawSoon);
    client.on("link", drawSoon);
    this.work = new Work(client, drawSoon);
    for (const [view, tree] of [
      [this.view, this.tree],
      [this.plansView, this.plans],
    ] as const) {
      view.onDidExpandElement(({ element }) => tree.toggled(element, true));
      view.onDidCollapseElement(({ element }) => tree.toggled(element, false));
      view.onDidChangeVisibility(() => tree.places.shift());
    }
    this.draw();
    this.status.show();
  }

  row(id: string): Row | undefined {
    return this.tree.row(id) ?? this.plans.row(id);
  }

  /** Whether a row has been still for long enough that a click was meant for it. */
  takesClick(id: string): boolean {
    return (this.tree.row(id) ? this.tree : this.plans).places.takesClick(id);
  }

  /** Does what Enter or Space does in a list, and notes that it was a key. */
  async pressKey(command: string): Promise<void> {
    this.keyedAt = performance.now();
    await vscode.commands.executeCommand(command);
    this.keyedAt = performance.now();
  }

  /** Letters move a list's focus, so a row that is taken with a key may have been reached by typed text. */
  get isKeyed(): boolean {
    return performance.now() - this.keyedAt < settleMs;
  }

  async pickFilter(): Promise<void> {
    const items = Object.entries(filters).map(([label, description]) => ({ label, description }));
    const picked = await vscode.window.showQuickPick(items, { title: "Show which agents?" });
    if (picked) this.setFilter(picked.label);
  }

  setFilter(filter: string): void {
    this.filter = filter;
    this.draw();
  }

  async pickWindow(): Promise<void> {
    const items = [...windows].map(([minutes, label]) => ({ label, minutes }));
    const picked = await vscode.window.showQuickPick(items, {
      title: "Show sessions started elsewhere from how far back?",
    });
    if (picked) await this.client.setWindow(picked.minutes);
  }

  async reveal(agent: Agent): Promise<void> {
    this.draw();
    if (!this.tree.idOf(agent.id)) this.setFilter("all");
    const id = this.tree.idOf(agent.id);
    // The row may be replaced meanwhile, and then there is nothing to select.
    if (id) await this.view.reveal(id, { expand: !!agent.question }).then(undefined, () => undefined);
    this.tree.places.shift();
  }

  dispose(): void {
    clearTimeout(this.due);
    clearTimeout(this.expiry);
    clearTimeout(this.nextMinute);
    clearTimeout(this.goingIn);
    this.view.dispose();
    this.plansView.dispose();
    this.status.dispose();
  }

  private drawSoon(): void {
    this.due ??= setTimeout(() => this.draw(), Math.max(drawDelayMs, this.nextDrawAt - performance.now()));
  }

  private draw(): void {
    clearTimeout(this.due);
    this.due = undefined;
    const began = performance.now();
    const { link, roster, windowMinutes } = this.client;
    if (link.state === "connected") this.filter ??= link.daemon.defaultFilter;
    const filter = this.filter ?? "all";
    const agents = this.inWindow(roster.agents);
    const shown = agents.filter((agent) => matches(agent, filter));
    const told = [this.drawAgents(shown), this.plans.show(planRows(roster.plans))];
    if (link.state !== "connecting") setContext("hasPlans", roster.plans.length > 0);

    // A view that is alone in its side bar shows no description, and a message would hide the welcome view.
    const span = windows.get(windowMinutes ?? 0);
    const limits = joined(" · ", filter !== "all" && `Filter: ${filter}`, span && `Time window: ${span}`);
    const message = link.state === "connecting" ? "Reconnecting to the daemon…" : limits;
    const above = shown.length > 0 && message ? message : undefined;
    const heading = `${above ?? ""} ${String(roster.plans.length > 0)}`;
    told.push(heading !== this.heading);
    if (heading !== this.heading) {
      this.view.message = above;
      this.tree.places.shift();
    }
    this.heading = heading;
    setContext("welcome", link.state !== "connected" ? link.state : agents.length > 0 ? "filtered" : "empty");
    this.drawCounts(agents);
    const now = performance.now();
    const rest = told.includes(true) ? drawPeriodMs : Math.min(drawPeriodMs, restFactor * (now - began));
    this.nextDrawAt = Math.max(this.nextDrawAt, now + rest);
  }

  private drawAgents(agents: Agent[]): boolean {
    const { work, tree } = this;
    const { roster } = this.client;
    const now = Date.now();
    const sources = {
      turns: work.turns.bind(work),
      diff: work.diff.bind(work),
      isUnfolded: tree.isUnfolded.bind(tree),
    };
    const extras = (agent: Agent): Extras => ({
      now,
      nameOf: (id) => roster.agent(id)?.name,
      task: work.task(agent) ?? (agent.managed ? agent.title : undefined),
      rows: workRows(agent, roster.comments(agent.id), sources),
    });
    const told = tree.show(projectRows(agents, this.lasting(roster.messages), extras));
    work.sweep();

    const pauses = agents.flatMap((agent) => busyFor(agent, now) ?? []).map((ms) => 60_000 - (ms % 60_000));
    for (const reset of agents.flatMap(resetTimes)) if (reset > now) pauses.push(Math.min(reset - now, hourMs));
    clearTimeout(this.nextMinute);
    // Rows whose minutes pass at about the same time are drawn together.
    if (pauses.length > 0) this.nextMinute = setTimeout(() => this.drawSoon(), Math.max(5000, Math.min(...pauses)));
    return told;
  }

  /** Leaves out a new message that nothing holds, unless it is slow to go in: its row would only flash. */
  private lasting(messages: Message[]): Message[] {
    const [earlier, now] = [this.showsAt, performance.now()];
    const showsAt = (message: Message) =>
      isPending(message) && !message.heldBy ? (earlier.get(message.id) ?? now + goingInMs) : 0;
    this.showsAt = new Map(messages.map((message) => [message.id, showsAt(message)]));
    const lasting = messages.filter((message) => showsAt(message) <= now);
    clearTimeout(this.goingIn);
    if (lasting.length < messages.length) this.goingIn = setTimeout(() => this.drawSoon(), goingInMs);
    return lasting;
  }

  /** The daemon withdraws sessions by its own window, which may be wider than ours. */
  private inWindow(agents: Agent[]): Agent[] {
    const now = Date.now();
    const span = (this.client.windowMinutes ?? Infinity) * 60_000;
    const left = (agent: Agent) =>
      agent.managed || matches(agent, "active") || !agent.lastActivity
        ? Infinity
        : Date.parse(agent.lastActivity) + span - now;
    const kept = agents.filter((agent) => left(agent) > 0);
    const next = kept.reduce((soonest, agent) => Math.min(soonest, left(agent)), Infinity);
    clearTimeout(this.expiry);
    if (next <= span && next < Infinity) this.expiry = setTimeout(() => this.draw(), next);
    return kept;
  }

  private drawCounts(agents: Agent[]): void {
    const { link } = this.client;
    const news = agents.filter((agent) => needsYou(agent) || ["working", "limited"].includes(statusOf(agent)));
    const tally = (word: string) => news.filter((agent) => matches(agent, word)).length;
    const waiting = tally("waiting");
    this.view.badge = { value: waiting, tooltip: `${waiting} waiting` };
    const counts = ["waiting", "failed", "limited", "killed", "crashed", "stuck", "interrupted", "done", "working"].map(
      (state) => tally(state) > 0 && `${tally(state)} ${state}`,
    );
    const text = {
      connected: joined(", ", ...counts) || count(agents.length, "agent"),
      connecting: "connecting",
      failed: "not connected",
    }[link.state];
    const urgent = agents.some(needsYou);
    this.status.text = `$(hubot) ${text}`;
    this.status.accessibilityInformation = { label: `agentd: ${text}` };
    this.status.tooltip =
      link.state === "failed"
        ? line(link.problem, 500)
        : urgent
          ? "Go to the next agent that needs you"
          : "Show the agents";
    this.status.command = link.state === "failed" ? "agentd.reconnect" : urgent ? "agentd.next" : "agentd.agents.focus";
    const background = link.state === "failed" ? "error" : waiting > 0 ? "warning" : undefined;
    this.status.backgroundColor = background && new vscode.ThemeColor(`statusBarItem.${background}Background`);
  }
}
