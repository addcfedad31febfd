// The words and icons for agents, messages and questions.

import { type Agent, isPending, type Message, type Question } from "./protocol";
import { joined } from "./text";

export interface Icon {
  id: string;
  color?: string;
}

export const icons = {
  waiting: { id: "bell-dot", color: "notificationsWarningIcon.foreground" },
  failed: { id: "error", color: "errorForeground" },
  done: { id: "pass-filled", color: "charts.green" },
  // An icon that spins would keep the window drawing for as long as any agent works.
  working: { id: "play-circle", color: "charts.blue" },
  starting: { id: "clock" },
  idle: { id: "circle-large-outline" },
  shell: { id: "terminal" },
  exited: { id: "circle-slash", color: "disabledForeground" },
  unknown: { id: "question", color: "disabledForeground" },
} satisfies Record<string, Icon>;

export type State = keyof typeof icons;

export function stateOf(agent: Agent): State {
  if (agent.activity === "waiting") return "waiting";
  if (agent.process === "exited" || agent.process === "shell" || agent.process === "starting") return agent.process;
  if (agent.activity === "working") return "working";
  if (agent.activity !== "idle") return "unknown";
  if (!agent.unseen) return "idle";
  return agent.turn === "error" ? "failed" : "done";
}

function stateWords(agent: Agent): string {
  const state = stateOf(agent);
  if (state === "working") return agent.doing ?? state;
  return state === "exited" && agent.exitCode ? `exited with ${agent.exitCode}` : state;
}

const urgent: State[] = ["waiting", "failed", "done"];

export function needsYou(agent: Agent): boolean {
  return urgent.includes(stateOf(agent));
}

export function isLive(agent: Agent): boolean {
  return agent.managed && agent.process !== "exited";
}

function rank(agent: Agent): number {
  if (needsYou(agent)) return urgent.indexOf(stateOf(agent));
  return urgent.length + (isLive(agent) ? 0 : agent.managed ? 1 : 2);
}

const names = new Intl.Collator(undefined, { numeric: true });

/**
 * Those that need you come first. A new question goes below the open ones, and working or not
 * makes no difference, so that rows seldom move under the pointer.
 */
export function byUrgency(a: Agent, b: Agent): number {
  const since = (agent: Agent) => (agent.activity === "waiting" && Date.parse(agent.stateSince ?? "")) || 0;
  return rank(a) - rank(b) || since(a) - since(b) || names.compare(a.name, b.name);
}

/** Whether an agent passes a filter of `agentd list`. */
export function matches(agent: Agent, filter: string): boolean {
  if (filter === "active") return agent.activity === "working" || agent.activity === "waiting";
  if (filter === "done") return agent.unseen;
  return filter === "all" || filter === agent.activity || filter === agent.doing;
}

function contextUse({ context }: Agent): string | undefined {
  if (!context?.used) return undefined;
  if (context.limit) return `${Math.round((100 * context.used) / context.limit)}%`;
  return context.used < 1000 ? `${context.used} tokens` : `${Math.round(context.used / 1000)}k`;
}

/** What follows an agent's name, with what matters most first, since a narrow view cuts it. */
export function summary(agent: Agent): string {
  return joined(
    " · ",
    stateWords(agent),
    !agent.managed && "observed",
    agent.warning && "warning",
    agent.draft && "draft",
    agent.branch,
    agent.model ?? agent.kind,
    contextUse(agent),
  );
}

export function details(agent: Agent): string {
  const time = (at?: string) => at && new Date(at).toLocaleString();
  const { used, limit } = agent.context ?? {};
  const facts = {
    Warning: agent.warning,
    Title: agent.title,
    Kind: agent.kind,
    Model: agent.model,
    Context: used && `${joined(" of ", used.toLocaleString(), limit?.toLocaleString())} tokens`,
    Host: agent.host,
    Folder: agent.cwd,
    Branch: agent.branch,
    "Last turn": agent.turn !== "none" && agent.turn,
    "Last activity": time(agent.lastActivity),
    "A message would wait": agent.managed && agent.heldBy && holdWords(agent.heldBy),
    Queued: agent.queued,
    PID: agent.pid,
  };
  return joined(
    "\n",
    joined(" since ", `${agent.name}: ${stateWords(agent)}`, time(agent.stateSince)),
    !agent.managed && "Started outside agentd and seen only through its transcript, so it takes no messages.",
    ...Object.entries(facts).map(([name, value]) => (value ? `${name}: ${value}` : undefined)),
  );
}

const holds: Record<string, string> = {
  turn: "until the turn ends",
  question: "until the question is answered",
  draft: "until your draft leaves the input box",
  starting: "until the agent has started",
  unknown: "until the agent's screen is understood",
  exited: "until the agent is resumed",
  shell: "until an agent runs in that shell",
  queue: "behind another message",
  paused: "until you continue the paused queue",
};

function holdWords(hold: string): string {
  return holds[hold] ?? `for: ${hold}`;
}

/** Where a message stands, as in "held until the turn ends". */
export function fate(message: Message): string {
  if (isPending(message) && message.heldBy) return `held ${holdWords(message.heldBy)}`;
  return joined(": ", message.status, message.reason);
}

/** Why a question cannot be read in full or answered from here, if so. */
export function caveat(question: Question): string | undefined {
  if (question.heldBy) return "Your draft hides this question. Clear it in the terminal first.";
  // A diff is the whole change, however little of it the screen shows.
  return question.cut && !question.diff?.length ? "Cut short. Open the terminal for the rest." : undefined;
}

export function wholeQuestion(question: Question): string {
  const options = question.options.map((option, i) => joined("\n   ", `${i + 1}. ${option.label}`, option.description));
  return joined("\n\n", question.text, question.detail, options.join("\n"), caveat(question));
}

/** The number of the option that plainly accepts or refuses an approval, a plan or trust. */
export function verdict(question: Question, accept: boolean): number | undefined {
  if (!["approval", "plan", "trust"].includes(question.kind)) return undefined;
  const index = question.options.findIndex((o) => (accept ? !o.refuses && o.takes === "choice" : o.refuses));
  return index < 0 ? undefined : index + 1;
}

/** Whether a question is a page of a form, which may follow another without a pause. */
export function isFormPage(question: Question): boolean {
  return ["choice", "multi", "review"].includes(question.kind);
}
