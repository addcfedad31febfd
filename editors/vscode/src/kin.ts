// Who started whom: the helpers of an agent, and the agent that took its work over.

import type { Agent } from "./protocol";
import { joined } from "./text";

export type NameOf = (id: string) => string | undefined;

export function kinWords({ helperOf, startedBy, handedTo }: Agent, nameOf: NameOf): string {
  const name = (id: string) => nameOf(id) ?? "another agent";
  return joined(
    " · ",
    handedTo && `handed to ${name(handedTo)}`,
    helperOf && `helps ${name(helperOf)}`,
    startedBy && startedBy !== helperOf && `took over from ${name(startedBy)}`,
  );
}

/** The agents that one has started, and theirs. */
export function helpersOf(starter: Agent, agents: Agent[]): Agent[] {
  // A set also visits what is added on the way.
  const found = new Set([starter]);
  for (const { id } of found) for (const agent of agents) if (agent.helperOf === id) found.add(agent);
  return [...found].slice(1);
}
