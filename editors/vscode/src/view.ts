import * as vscode from "vscode";
import type { Client } from "./client";
import { matches, type State, stateOf } from "./describe";
import type { Agent } from "./protocol";
import { planRows, projectRows, type Row } from "./rows";
import { count, joined, line } from "./text";
import { RowTree } from "./tree";
import { setContext } from "./ui";

/** Changes that come within this time are drawn together. */
const drawDelayMs = 30;

/** VS Code holds a view's changes back until 200 ms pass without one, so drawing more often would freeze it. */
const drawPeriodMs = 250;

const filters = {
  all: "Every agent",
  active: "Working or waiting",
  waiting: "Asking you something",
  done: "Finished, and not yet looked at",
  working: "In a turn, or doing background work",
  idle: "Doing nothing",
  unknown: "In a state that agentd cannot tell",
};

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
  private readonly tree = new RowTree();
  private readonly plans = new RowTree();
  private readonly plansView = vscode.window.createTreeView("agentd.plans", { treeDataProvider: this.plans });
  private readonly view = vscode.window.createTreeView("agentd.agents", { treeDataProvider: this.tree });
  private readonly status = vscode.window.createStatusBarItem("agentd.status", vscode.StatusBarAlignment.Left);
  private filter: string | undefined;
  private drawnAt = 0;
  private due: NodeJS.Timeout | undefined;
  private expiry: NodeJS.Timeout | undefined;

  constructor(private readonly client: Client) {
    this.status.name = "agentd";
    const delay = () => Math.max(drawDelayMs, this.drawnAt + drawPeriodMs - performance.now());
    const drawSoon = () => (this.due ??= setTimeout(() => this.draw(), delay()));
    client.roster.on("change", drawSoon);
    client.on("link", drawSoon);
    this.draw();
    this.status.show();
  }

  row(id: string): Row | undefined {
    return this.tree.row(id) ?? this.plans.row(id);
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
    if (id) await this.view.reveal(id, { expand: true }).then(undefined, () => undefined);
  }

  dispose(): void {
    clearTimeout(this.due);
    clearTimeout(this.expiry);
    this.view.dispose();
    this.plansView.dispose();
    this.status.dispose();
  }

  private draw(): void {
    clearTimeout(this.due);
    this.due = undefined;
    const { link, roster, windowMinutes } = this.client;
    if (link.state === "connected") this.filter ??= link.daemon.defaultFilter;
    const filter = this.filter ?? "all";
    const agents = this.inWindow(roster.agents);
    const shown = agents.filter((agent) => matches(agent, filter));
    this.tree.show(projectRows(shown, roster.messages));
    this.plans.show(planRows(roster.plans));
    if (link.state !== "connecting") setContext("hasPlans", roster.plans.length > 0);

    // A view that is alone in its side bar shows no description, and a message would hide the welcome view.
    const span = windows.get(windowMinutes ?? 0);
    const limits = joined(" · ", filter !== "all" && `Filter: ${filter}`, span && `Time window: ${span}`);
    const message = link.state === "connecting" ? "Reconnecting to the daemon…" : limits;
    this.view.message = shown.length > 0 && message ? message : undefined;
    setContext("welcome", link.state !== "connected" ? link.state : agents.length > 0 ? "filtered" : "empty");
    this.drawCounts(agents);
    this.drawnAt = performance.now();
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
    const tally = (state: State) => agents.filter((agent) => stateOf(agent) === state).length;
    const waiting = tally("waiting");
    this.view.badge = { value: waiting, tooltip: `${waiting} waiting` };
    const counts = (["waiting", "failed", "done", "working"] as const).map(
      (state) => tally(state) > 0 && `${tally(state)} ${state}`,
    );
    const text = {
      connected: joined(", ", ...counts) || count(agents.length, "agent"),
      connecting: "connecting",
      failed: "not connected",
    }[link.state];
    const urgent = waiting + tally("failed") + tally("done") > 0;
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
