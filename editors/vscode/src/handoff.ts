// Handing an agent's work over to another CLI, as when it has reached its limit.

import type { Client } from "./client";
import { isLive } from "./describe";
import { type Agent, type Kind, messageOf, reasonOf } from "./protocol";
import type { Target } from "./rows";
import { pickKind } from "./start-form";
import { joined } from "./text";
import { needTrust } from "./trust";
import { agentFor, agreed, busy, preferring } from "./ui";

/** Gives the agent that has taken over, unless the person backs out. */
export async function handOver(client: Client, target: Target): Promise<Agent | undefined> {
  needTrust();
  await client.connected();
  const agent = await agentFor(client.roster, target, "Hand whose work over?", ({ handedTo }) => !handedTo);
  if (!agent) return undefined;
  const { kinds } = await client.call("kind/list", { host: agent.host });
  const installed = kinds.filter((kind) => kind.installed);
  if (installed.length === 0) throw new Error("No AI CLI is on PATH. Install one, or add a profile to config.toml.");
  const others = preferring(installed, ({ kind }) => kind !== agent.kind);
  const to = await pickKind(`Hand ${agent.name}'s work over to which agent?`, others);
  const question = `Hand ${agent.name}'s work over to ${to?.name ?? ""}?`;
  if (!to || !(await agreed(question, preview(agent, to), "Hand Over"))) return undefined;
  const attempt = (force: boolean) =>
    busy(`Starting ${to.name}`, client.call("agent/handoff", { agent: agent.id, to: to.kind, force }));
  try {
    return await attempt(false);
  } catch (error) {
    if (reasonOf(error) !== "maybeInUse") throw error;
    return (await agreed(question, messageOf(error), "Hand Over Anyway")) ? attempt(true) : undefined;
  }
}

function preview(agent: Agent, to: Kind): string {
  return joined(
    " ",
    isLive(agent) && `${agent.name} is stopped.`,
    `${to.name} starts in ${agent.cwd ?? "the same folder"}, with a brief of the conversation so far.`,
    agent.managed && "The queued messages and what is to review go along.",
  );
}
