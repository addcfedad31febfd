// Landing, opening and removing worktrees. What cannot be taken back says first what it will do.

import { stripVTControlCharacters } from "node:util";
import * as vscode from "vscode";
import type { Client } from "./client";
import { hasWorktree } from "./describe";
import { type Agent, type LandParams, type LandProgress, messageOf, type Pruned, reasonOf } from "./protocol";
import type { Reviews } from "./reviews";
import type { Target } from "./rows";
import { count, joined, line, listed } from "./text";
import { needTrust, trustProject } from "./trust";
import { agentFor, agreed, busy, type Button, tell } from "./ui";

export function worktreeCommands(client: Client, reviews: Reviews, output: vscode.OutputChannel) {
  const on = (title: string, act: (agent: Agent) => Promise<void>) => async (target: Target) => {
    await client.connected();
    const agent = await agentFor(client.roster, target, title, hasWorktree);
    if (agent) await act(agent);
  };

  async function land({ id: agent, name }: Agent): Promise<void> {
    needTrust("Nothing is landed");
    const plan = await busy(`Looking at ${name}'s branch`, client.call("agent/land", { agent, dryRun: true }));
    const squashes = plan.commits.length + Math.min(plan.uncommitted.length, 1) > 1;
    const choices = ["Land", ...(squashes ? ["Squash and Land"] : []), "Land and Keep the Agent"];
    const choice = await agreed(
      `Land ${plan.branch} on ${plan.into}?`,
      (plan.steps ?? []).map((step, i) => `${i + 1}. ${step}`).join("\n"),
      ...choices,
    );
    if (!choice || (plan.untrusted && !(await trustProject(client, { agent })))) return;
    await carryOut(name, {
      agent,
      into: plan.into,
      squash: choice.startsWith("Squash"),
      keep: choice.includes("Keep"),
    });
  }

  async function carryOut(name: string, params: LandParams): Promise<void> {
    const options = {
      title: line(`Landing ${name}`),
      location: vscode.ProgressLocation.Notification,
      cancellable: true,
    };
    await vscode.window.withProgress(options, async (progress, cancel) => {
      const follow = ({ agent, text, output: printed }: LandProgress) => {
        if (agent !== params.agent) return;
        if (text) progress.report({ message: line(text) });
        output.append(stripVTControlCharacters(text ? `${name}: ${text}\n` : (printed ?? "")));
        if (printed) output.show(true);
      };
      client.on("landProgress", follow);
      try {
        const { into, commits, recovered, warning } = await client.call("agent/land", params, cancel);
        await reviews.close(params.agent);
        const outcome = `${name} has landed on ${into}, with ${count(commits.length, "commit")}.`;
        tell(warning ? "Warning" : "Information", joined(" ", outcome, recovered, warning));
      } catch (error) {
        if (!cancel.isCancellationRequested) announceFailure(name, params, error);
      } finally {
        client.off("landProgress", follow);
      }
    });
  }

  function announceFailure(name: string, params: LandParams, error: unknown): void {
    const buttons: Button[] = [{ title: "Show Output", run: () => output.show() }];
    if (!params.fix && ["conflict", "checkFailed", "commitRefused"].includes(reasonOf(error) ?? "")) {
      buttons.unshift({
        title: "Have the Agent Fix It",
        run: () => carryOut(name, { ...params, fix: true }),
        acts: true,
      });
    }
    tell("Error", `${name} has not landed: ${messageOf(error)}`, ...buttons);
  }

  async function open({ name, host, checkout = "" }: Agent): Promise<void> {
    if (host)
      throw new Error(`${name}'s worktree is ${checkout} on ${host}. Open it with Remote-SSH, or review it here.`);
    await vscode.commands.executeCommand("vscode.openFolder", vscode.Uri.file(checkout), { forceNewWindow: true });
  }

  async function remove({ id: agent, name, checkout = "" }: Agent): Promise<void> {
    const question = `Remove ${name} and its worktree?`;
    const detail = `The agent is stopped, and ${checkout} is deleted, with the files that git ignores. Its branch stays.`;
    if (!(await agreed(question, detail, "Remove"))) return;
    const attempt = (force: boolean) =>
      busy(`Removing ${name}`, client.call("agent/remove", { agent, worktree: true, force }));
    try {
      await attempt(false);
    } catch (error) {
      if (!["uncommitted", "unmerged"].includes(reasonOf(error) ?? "")) throw error;
      const kept = "Remove Anyway first keeps that work in git, and says where.";
      if (!(await agreed(question, `${messageOf(error)}\n\n${kept}`, "Remove Anyway"))) return;
      const { warning } = await attempt(true);
      if (warning) tell("Information", warning);
    }
  }

  async function prune(): Promise<void> {
    const list = (agents: Pruned[]) => listed(agents.map(({ name, worktree }) => `${name}: ${worktree}`));
    const { removed } = await busy("Looking at the worktrees", client.call("agent/prune", { dryRun: true }));
    if (removed.length === 0) {
      tell("Information", "No exited agent has a merged worktree.");
      return;
    }
    if (!(await agreed("Remove these agents and their merged worktrees?", list(removed), "Remove"))) return;
    const done = await busy("Removing the worktrees", client.call("agent/prune", {}));
    tell("Information", `Removed ${count(done.removed.length, "worktree")}.`);
  }

  return {
    land: on("Land whose work?", land),
    openWorktree: on("Open whose worktree?", open),
    removeWorktree: on("Remove whose worktree?", remove),
    prune,
  };
}
