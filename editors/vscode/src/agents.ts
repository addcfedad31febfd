import * as vscode from "vscode";
import type { Client } from "./client";
import type { Conversations } from "./conversations";
import { canContinue, isLive, nextInNeed } from "./describe";
import type { Documents } from "./documents";
import { helpersOf } from "./kin";
import { type Agent, messageOf, type Plan, reasonOf } from "./protocol";
import type { Target } from "./rows";
import type { Terminals } from "./terminals";
import { count, line, listed } from "./text";
import { needTrust } from "./trust";
import { agentFor, agreed, ask, busy, pickOne, tell } from "./ui";
import type { AgentsView } from "./view";

/** The commands that show, resume and end agents and plans. */
export function agentCommands(
  client: Client,
  view: AgentsView,
  terminals: Terminals,
  documents: Documents,
  conversations: Conversations,
) {
  const on =
    (title: string, fits: (agent: Agent) => boolean, act: (agent: Agent) => Thenable<unknown>, careful = false) =>
    async (target: Target) => {
      await client.connected();
      const agent = await agentFor(client.roster, target, title, fits, careful);
      if (agent) await act(agent);
    };
  const any = () => true;
  const managed = (agent: Agent) => agent.managed;

  async function showReply(agent: Agent): Promise<void> {
    if (agent.unseen) await client.call("agent/markSeen", { agent: agent.id });
    const { text } = await client.call("agent/reply", { agent: agent.id });
    await documents.showReply(agent, text);
  }

  const open = (agent: Agent) => (isLive(agent) ? terminals.show(agent) : conversations.show(agent));

  let visited: string | undefined;
  async function next(): Promise<void> {
    await client.connected();
    const agent = nextInNeed(client.roster.agents, visited);
    if (!agent) {
      tell("Information", "No agent needs you.");
      return;
    }
    visited = agent.id;
    await view.reveal(agent);
    await (agent.question ? vscode.commands.executeCommand("agentd.answer", { agent: agent.id }) : open(agent));
  }

  async function resume(agent: Pick<Agent, "id" | "name">, force?: true): Promise<void> {
    needTrust();
    try {
      const resuming = client.call("agent/resume", { agent: agent.id, force });
      const resumed = await busy(`Resuming ${agent.name}`, resuming);
      await (conversations.active === agent.id ? conversations.replace(agent.id, resumed) : terminals.show(resumed));
    } catch (error) {
      if (reasonOf(error) !== "maybeInUse") throw error;
      tell("Warning", messageOf(error), { title: "Resume Anyway", run: () => resume(agent, true), acts: true });
    }
  }

  const interrupt = ({ id }: Agent) => client.call("agent/interrupt", { agent: id });

  async function stop(agent: Agent): Promise<void> {
    const names = helpersOf(agent, client.roster.agents)
      .filter(isLive)
      .map(({ name }) => name);
    const [all, alone] = ["Stop All", "Stop Only This One"];
    const question = `Stop ${agent.name} and its ${count(names.length, "helper")}?`;
    const choice = names.length > 0 ? await agreed(question, listed(names), all, alone) : alone;
    if (!choice) return;
    const helpers = choice === all || undefined;
    await busy(`Stopping ${agent.name}`, client.call("agent/stop", { agent: agent.id, helpers }));
  }

  async function rename(agent: Agent): Promise<void> {
    const value = agent.host ? agent.name.slice(agent.host.length + 1) : agent.name;
    const name = await ask(`Rename ${agent.name}`, { value });
    if (name) await client.call("agent/rename", { agent: agent.id, name: name.trim() });
  }

  async function remove(agent: Agent): Promise<void> {
    const detail = "It is stopped, and its queued messages are cancelled. Its files and its transcript stay.";
    if (await agreed(`Remove ${agent.name}?`, detail, "Remove")) {
      await busy(`Removing ${agent.name}`, client.call("agent/remove", { agent: agent.id }));
    }
  }

  async function planFor(target: Target, title: string, fits: (plan: Plan) => boolean): Promise<string | undefined> {
    const items = client.roster.plans
      .filter(fits)
      .map(({ id, name, file }) => ({ id, label: line(name), detail: line(file) }));
    return target.plan ?? (await pickOne(target, title, items, "There is no plan for that."))?.id;
  }

  async function stopPlan(target: Target): Promise<void> {
    const plan = await planFor(target, "Stop which plan?", ({ state }) => state === "running");
    if (plan && (await agreed("Stop this plan?", "The agents of its unfinished tasks are stopped too.", "Stop"))) {
      await busy("Stopping the plan", client.call("plan/stop", { plan }));
    }
  }

  async function resumePlan(target: Target): Promise<void> {
    needTrust();
    const plan = await planFor(target, "Resume which plan?", ({ needsEnv }) => needsEnv);
    if (plan) await client.call("plan/resume", { plan });
  }

  return {
    stopPlan,
    resumePlan,
    next,
    open: on("Open which agent?", any, open),
    terminal: on("Whose terminal?", isLive, (agent) => terminals.show(agent)),
    terminalTab: on("Whose terminal?", isLive, (agent) => terminals.show(agent, true)),
    conversation: (target: Target) =>
      on("Whose conversation?", any, (agent) => conversations.show(agent, target.at))(target),
    reply: on("Whose reply?", any, showReply),
    interrupt: on("Interrupt which agent?", isLive, interrupt, true),
    continue: on("Continue whose queue?", canContinue, ({ id }) => client.call("agent/continue", { agent: id })),
    stop: on("Stop which agent?", isLive, stop, true),
    resume: (target: Target) => {
      // A session that a search has found may be too old for the roster.
      const found = client.roster.agent(target.agent) ? undefined : conversations.placeOf(target.agent);
      return found ? resume(found) : on("Resume which agent?", (agent) => !isLive(agent), resume)(target);
    },
    rename: on("Rename which agent?", managed, rename),
    remove: on("Remove which agent?", managed, remove),
  };
}
