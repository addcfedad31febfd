import { createHash } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Client } from "./client";
import { changeWords, hasWorktree, lineCounts } from "./describe";
import { sidesOf } from "./files";
import type { Outbox } from "./outbox";
import type { Agent, Diff, FileChange } from "./protocol";
import type { Target } from "./rows";
import { count, firstLine, joined, line } from "./text";
import { agentFor, agreed, busy, button, confirm, tell } from "./ui";
import { schemes, uriOf } from "./uris";

/** VS Code loads and compares every file of a multi-file diff before it shows any, so a long one opens in parts. */
const filesPerPart = 25;

function scopeWords({ turn, branch }: Target): string {
  return turn ? `turn ${turn}` : branch ? "branch" : "to review";
}

/** Shows an agent's changes in the diff editors, and sends, accepts or discards their review. */
export class Reviews {
  /** What each multi-file diff is about, by its title: VS Code tells no more of such a tab. */
  private readonly opened: Map<string, Target>;
  /** For each agent, the last turn of the latest diff that was shown. A later turn stays to review. */
  private readonly shownThrough = new Map<string, number | undefined>();

  constructor(
    private readonly client: Client,
    private readonly outbox: Outbox,
    private readonly state: vscode.Memento,
  ) {
    this.opened = new Map(state.get<[string, Target][]>("reviews", []));
  }

  /** What the active tab reviews, if anything. */
  get active(): Target | undefined {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    return tab && this.targetOf(tab);
  }

  async show(target: Target): Promise<void> {
    const agent = await this.agent(target, "Review whose changes?", ({ changes }) => !!changes?.files);
    if (agent) await this.open(agent, {});
  }

  async showBranch(target: Target): Promise<void> {
    const agent = await this.agent(target, "Review whose branch?", ({ checkout }) => !!checkout);
    if (agent) await this.open(agent, { branch: true });
  }

  async showTurn(target: Target): Promise<void> {
    const agent = await this.agent(target, "Review whose turn?", ({ turnNumber }) => !!turnNumber);
    const turn = agent && (target.turn ?? (await this.pickTurn(agent)));
    if (agent && turn) await this.open(agent, { turn });
  }

  /** Shows the files that follow those of a long diff, and after the last ones the first. */
  async showNextPart(target: Target): Promise<void> {
    const agent = await this.agent(target, "Review whose changes?", ({ changes }) => !!changes?.files);
    const { turn, branch, from = 0 } = target;
    if (agent) await this.open(agent, { turn, branch }, from + filesPerPart);
  }

  async showFile(target: Target, whole = false): Promise<void> {
    const found = await this.file(target, "Review which file?");
    if (!found) return;
    const { agent, file } = found;
    const nothing = uriOf(schemes.file, file.path, { agent: agent.id, turn: target.turn, path: file.path, note: "" });
    const [before = nothing, after = nothing] = sidesOf({ ...target, agent: agent.id }, file, whole);
    const title = line(`${basename(file.path)} (${joined(", ", agent.name, scopeWords(target), whole && "whole")})`);
    await vscode.commands.executeCommand("vscode.diff", before, after, title);
  }

  /** The target's changed file, or else one that the person picks. */
  async file(target: Target, title: string): Promise<{ agent: Agent; file: FileChange } | undefined> {
    const agent = await this.agent(target, "Whose file?", ({ changes }) => !!changes?.files);
    if (!agent) return undefined;
    const { files } = await this.diff(agent, target);
    if (target.path) {
      const file = files.find(({ path }) => path === target.path);
      if (!file) throw new Error(`${target.path} is no longer among those changes.`);
      return { agent, file };
    }
    const items = files.map((file) => ({ agent, file, label: line(file.path), description: lineCounts(file) }));
    return vscode.window.showQuickPick(items, { title });
  }

  async send(target: Target): Promise<void> {
    const agent = await this.agent(target, "Send whose review?", ({ id }) => this.comments(id) > 0);
    if (!agent) return;
    const through = target.through ?? this.shownThrough.get(agent.id);
    const message = await this.client.call("review/send", { agent: agent.id, through });
    await this.close(agent.id);
    this.outbox.report(message);
  }

  async accept(target: Target): Promise<void> {
    const agent = await this.agent(target, "Accept whose changes?", ({ changes }) => !!changes?.files);
    if (!agent) return;
    await this.client.call("review/accept", { agent: agent.id, through: target.through });
    await this.close(agent.id);
    confirm(`Accepted ${agent.name}'s changes`);
  }

  async discard(target: Target): Promise<void> {
    const agent = await this.agent(target, "Discard whose comments?", ({ id }) => this.comments(id) > 0);
    if (!agent) return;
    const question = `Discard ${count(this.comments(agent.id), "comment")} on ${agent.name}'s changes?`;
    if (await agreed(question, "They have not been sent, and cannot be brought back.", "Discard")) {
      await this.client.call("review/discard", { agent: agent.id });
    }
  }

  /** Closes an agent's multi-file diffs, which no longer say how things stand. */
  async close(agent: string): Promise<void> {
    this.shownThrough.delete(agent);
    await vscode.window.tabGroups.close(this.tabs((shown) => shown.agent === agent));
  }

  private async agent(target: Target, title: string, fits: (agent: Agent) => boolean): Promise<Agent | undefined> {
    await this.client.connected();
    return agentFor(this.client.roster, target, title, (agent) => agent.managed && fits(agent));
  }

  private comments(agent: string): number {
    return this.client.roster.comments(agent).length;
  }

  private async diff({ id, name }: Agent, { turn, branch }: Target): Promise<Diff> {
    return busy(`Reading ${name}'s changes`, this.client.call("agent/diff", { agent: id, turn, branch }));
  }

  private async pickTurn(agent: Agent): Promise<number | undefined> {
    const { turns } = await this.client.call("agent/turns", { agent: agent.id });
    const items = turns.reverse().map(({ number, prompt = "", changes }) => ({
      number,
      label: `Turn ${number}`,
      description: changes?.files ? changeWords(changes) : "no changes",
      detail: line(firstLine(prompt)),
    }));
    return (await vscode.window.showQuickPick(items, { title: "Review which turn?", matchOnDetail: true }))?.number;
  }

  private async open(agent: Agent, scope: Pick<Target, "turn" | "branch">, start = 0): Promise<void> {
    const { files, changes, through, notes = [] } = await this.diff(agent, scope);
    if (files.length === 0) {
      const others = scope.branch ? [] : [button("Review the Branch", "reviewBranch", { agent: agent.id })];
      tell("Information", joined(" ", `${agent.name} has no changes (${scopeWords(scope)}).`, ...notes), ...others);
      return;
    }
    const from = start < files.length ? start : 0;
    const part = files.slice(from, from + filesPerPart);
    const isPart = part.length < files.length;
    const target = { agent: agent.id, ...scope, through, from };
    const span = isPart && `${from + 1}–${from + part.length} of ${changes.files}`;
    const title = line(joined(", ", `${agent.name}: ${scopeWords(scope)}`, span));

    // VS Code would bring back the tab of an equal source with the files that it had then.
    const digest = createHash("sha256").update(JSON.stringify(part)).digest("hex");
    const stale = this.tabs(
      ({ agent: id, turn, branch }) => id === agent.id && turn === scope.turn && branch === scope.branch,
    );
    await vscode.window.tabGroups.close(stale, true);
    this.remember(title, target);
    this.shownThrough.set(agent.id, through);
    // The path is for the `when` clauses of package.json.
    const kind = scope.turn ? "turn" : scope.branch ? "branch" : "unreviewed";
    const path = joined("/", hasWorktree(agent) && "worktree", kind, isPart && "part");
    // Unlike vscode.changes, this takes a URI for the tab, which the title buttons need. VS Code's own Git support uses it.
    await vscode.commands.executeCommand("_workbench.openMultiDiffEditor", {
      title,
      multiDiffSourceUri: uriOf(schemes.review, path, { ...target, digest }),
      resources: part
        .map((file) => sidesOf(target, file))
        .map(([originalUri, modifiedUri]) => ({ originalUri, modifiedUri })),
    });
    if (notes.length > 0 && from === 0) tell("Information", notes.join(" "));
    if (agent.unseen) await this.client.call("agent/markSeen", { agent: agent.id });
  }

  /** VS Code keeps the tabs through a reload, so this is kept too. */
  private remember(title: string, target: Target): void {
    const shown = this.tabs(() => true).map((tab) => this.targetOf(tab));
    for (const [earlier, about] of this.opened) if (!shown.includes(about)) this.opened.delete(earlier);
    this.opened.set(title, target);
    void this.state.update("reviews", [...this.opened]);
  }

  /** VS Code adds the number of files to the title. */
  private targetOf({ label }: vscode.Tab): Target | undefined {
    return this.opened.get(label.replace(/ \([^(]*\)$/, ""));
  }

  private tabs(fits: (shown: Target) => boolean): vscode.Tab[] {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    return tabs.filter((tab) => {
      const shown = this.targetOf(tab);
      return shown && fits(shown);
    });
  }
}
