import * as vscode from "vscode";
import type { Client } from "./client";
import { isLive, nextInNeed } from "./describe";
import type { Documents } from "./documents";
import { type Agent, messageOf, reasonOf } from "./protocol";
import type { Target } from "./rows";
import { needTrust } from "./start";
import type { Terminals } from "./terminals";
import { line } from "./text";
import { agentFor, ask, busy, rowChanged, tell } from "./ui";
import type { AgentsView } from "./view";

/** The commands that show, resume and end agents and plans. */
export function agentCommands(client: Client, view: AgentsView, terminals: Terminals, documents: Documents) {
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

  const open = (agent: Agent) => (isLive(agent) ? terminals.show(agent) : showReply(agent));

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

  async function resume(agent: Agent, force?: true): Promise<void> {
    needTrust();
    try {
      const resuming = client.call("agent/resume", { agent: agent.id, force });
      await terminals.show(await busy(`Resuming ${agent.name}`, resuming));
    } catch (error) {
      if (reasonOf(error) !== "maybeInUse") throw error;
      tell("Warning", messageOf(error), { title: "Resume Anyway", run: () => resume(agent, true), acts: true });
    }
  }

  const interrupt = ({ id }: Agent) => client.call("agent/interrupt", { agent: id });
  const stop = ({ id, name }: Agent) => busy(`Stopping ${name}`, client.call("agent/stop", { agent: id }));

  async function rename(agent: Agent): Promise<void> {
    const value = agent.host ? agent.name.slice(agent.host.length + 1) : agent.name;
    const name = await ask(`Rename ${agent.name}`, { value });
    if (name) await client.call("agent/rename", { agent: agent.id, name: name.trim() });
  }

  async function remove(agent: Agent): Promise<void> {
    const detail = "It is stopped, and its queued messages are cancelled. Its files and its transcript stay.";
    if (await agreed("Remove", agent.name, detail)) {
      await busy(`Removing ${agent.name}`, client.call("agent/remove", { agent: agent.id }));
    }
  }

  async function stopPlan({ plan = rowChanged() }: Target): Promise<void> {
    if (await agreed("Stop", "this plan", "The agents of its unfinished tasks are stopped too.")) {
      await busy("Stopping the plan", client.call("plan/stop", { plan }));
    }
  }

  async function resumePlan({ plan = rowChanged() }: Target): Promise<void> {
    needTrust();
    await client.call("plan/resume", { plan });
  }

  return {
    stopPlan,
    resumePlan,
    next,
    open: on("Open which agent?", any, open),
    terminal: on("Whose terminal?", isLive, (agent) => terminals.show(agent)),
    reply: on("Whose reply?", any, showReply),
    interrupt: on("Interrupt which agent?", isLive, interrupt, true),
    continue: on(
      "Continue whose queue?",
      (agent) => agent.paused,
      ({ id }) => client.call("agent/continue", { agent: id }),
    ),
    stop: on("Stop which agent?", isLive, stop, true),
    resume: on("Resume which agent?", (agent) => !isLive(agent), resume),
    rename: on("Rename which agent?", managed, rename),
    remove: on("Remove which agent?", managed, remove),
  };
}

function agreed(verb: string, what: string, detail: string): Thenable<string | undefined> {
  return vscode.window.showWarningMessage(line(`${verb} ${what}?`), { modal: true, detail }, verb);
}
