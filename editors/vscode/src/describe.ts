// The words and icons for agents, messages and questions.

import { limitedWords, limitUse, timeWords } from "./limits";
import { type Agent, type Changes, isPending, type Message, type Option, type Question } from "./protocol";
import { count, firstLine, joined, shorten } from "./text";

export interface Icon {
  id: string;
  color?: string;
}

export const icons = {
  waiting: { id: "bell-dot", color: "notificationsWarningIcon.foreground" },
  failed: { id: "error", color: "errorForeground" },
  limited: { id: "watch", color: "notificationsWarningIcon.foreground" },
  done: { id: "pass-filled", color: "charts.green" },
  interrupted: { id: "debug-pause", color: "notificationsWarningIcon.foreground" },
  // An icon that spins would keep the window drawing for as long as any agent works.
  working: { id: "play-circle", color: "charts.blue" },
  starting: { id: "clock" },
  idle: { id: "circle-large-outline" },
  shell: { id: "terminal" },
  exited: { id: "circle-slash", color: "disabledForeground" },
  unknown: { id: "question", color: "disabledForeground" },
} satisfies Record<string, Icon>;

/** The daemon's word for an agent. One of the first release has only the activity. */
export function statusOf(agent: Agent): string {
  return agent.status ?? (agent.process === "exited" ? "exited" : agent.activity);
}

export function needsYou(agent: Agent): boolean {
  // A daemon of the first release leaves the field out.
  return agent.needsYou || statusOf(agent) === "waiting";
}

const mishaps = ["killed", "crashed", "lost"];

export function iconOf(agent: Agent): Icon {
  if (mishaps.includes(agent.ending ?? "")) return icons.failed;
  return (icons as Record<string, Icon>)[statusOf(agent)] ?? icons.unknown;
}

function endingWords({ ending, signal, exitCode }: Agent): string | undefined {
  if (ending === "killed") return joined(" by ", ending, signal);
  return ending === "crashed" ? joined(" with code ", ending, exitCode?.toString()) : ending;
}

function stateWords(agent: Agent, now?: number): string {
  const status = statusOf(agent);
  const { kind = "other", lifted } = agent.failure ?? {};
  if (status === "limited") return limitedWords(agent, now);
  if (status === "failed" && lifted) return "failed (limit has reset)";
  if (status === "failed" && kind !== "other") return `failed (${kind})`;
  return status === "working" ? (agent.doing ?? status) : joined(" · ", status, endingWords(agent));
}

export function isLive(agent: Agent): boolean {
  return agent.managed && agent.process !== "exited";
}

/** Whether its latest turn has failed, so that the message of that turn can be sent again. */
export function canRetry(agent: Agent): boolean {
  return isLive(agent) && agent.turn === "error";
}

/** Whether its queue waits for something that the person can overrule. */
export function canContinue({ paused, heldBy, queued }: Agent): boolean {
  return paused || (heldBy === "limit" && queued > 0);
}

function rank(agent: Agent): number {
  if (!needsYou(agent)) return isLive(agent) ? 3 : agent.managed ? 4 : 5;
  return { waiting: 0, failed: 1, limited: 1 }[statusOf(agent)] ?? 2;
}

const names = new Intl.Collator(undefined, { numeric: true });

/**
 * Those that need you come first. A new question goes below the open ones, and working or not
 * makes no difference, so that rows seldom move under the pointer.
 */
export function byUrgency(a: Agent, b: Agent): number {
  const since = (agent: Agent) => (statusOf(agent) === "waiting" && Date.parse(agent.stateSince ?? "")) || 0;
  return rank(a) - rank(b) || since(a) - since(b) || names.compare(a.name, b.name);
}

/** The agent after the one last visited. While any waits for an answer, the others are left out. */
export function nextInNeed(agents: Agent[], visited: string | undefined): Agent | undefined {
  const needy = agents.filter(needsYou).sort(byUrgency);
  const waiting = needy.filter((agent) => statusOf(agent) === "waiting");
  const round = waiting.length > 0 ? waiting : needy;
  return round[round.findIndex(({ id }) => id === visited) + 1] ?? round[0];
}

/** The words that follow an agent's state. */
function marks({ managed, stuck, draft, paused }: Agent): string[] {
  return Object.entries({ observed: !managed, stuck, draft, paused }).flatMap(([word, holds]) => (holds ? word : []));
}

/** Whether an agent passes a filter of `agentd list`. Each word that its row shows is one. */
export function matches(agent: Agent, filter: string): boolean {
  const status = statusOf(agent);
  if (filter === "active") return status === "working" || status === "waiting";
  return ["all", status, agent.doing, agent.ending, ...marks(agent)].includes(filter);
}

function contextUse({ context }: Agent): string | undefined {
  if (!context?.used) return undefined;
  if (context.limit) return `${Math.round((100 * context.used) / context.limit)}%`;
  return context.used < 1000 ? `${context.used} tokens` : `${Math.round(context.used / 1000)}k`;
}

export function lineCounts({ added, removed }: Pick<Changes, "added" | "removed">): string {
  return `+${added} -${removed}`;
}

export function changeWords(changes: Changes): string {
  return `${lineCounts(changes)} in ${count(changes.files, "file")}`;
}

/** How long an agent has been working or waiting, in milliseconds. */
export function busyFor(agent: Agent, now: number): number | undefined {
  return matches(agent, "active") && agent.stateSince ? Math.max(0, now - Date.parse(agent.stateSince)) : undefined;
}

/** Whole minutes, since VS Code may lose a click on a row that it draws again. */
function durationWords(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 60) return minutes < 1 ? "<1m" : `${minutes}m`;
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function hasWorktree({ managed, project, checkout }: Agent): boolean {
  return managed && !!project && !!checkout && checkout !== project;
}

/** What is known of an agent from elsewhere. */
export interface Background {
  task?: string;
  /** Who started it, and who took over. */
  kin?: string;
  now?: number;
}

/** What follows an agent's name, with what matters most first, since a narrow view cuts it. */
export function summary(agent: Agent, { task, kin, now }: Background = {}): string {
  const busy = now === undefined ? undefined : busyFor(agent, now);
  return joined(
    " · ",
    joined(" ", stateWords(agent, now), busy !== undefined && durationWords(busy)),
    ...marks(agent),
    agent.warning && "warning",
    !!agent.changes?.files && lineCounts(agent.changes),
    statusOf(agent) !== "limited" && limitUse(agent, "nearly used", now),
    kin,
    task && shorten(firstLine(task), 60),
    agent.branch,
    agent.model ?? agent.kind,
    contextUse(agent),
  );
}

export function details(agent: Agent, { task, kin, now }: Background = {}): string {
  const time = (at?: string) => at && new Date(at).toLocaleString();
  const { used, limit } = agent.context ?? {};
  const facts = {
    Failure: agent.failure?.text,
    Stuck: agent.stuck && `a message waits ${holdWords(agent.stuck)}`,
    Warning: agent.warning,
    Task: task && shorten(task, 300),
    Title: agent.title,
    "To review": agent.changes?.files && changeWords(agent.changes),
    Kind: agent.kind,
    Model: agent.model,
    Context: used && `${joined(" of ", used.toLocaleString(), limit?.toLocaleString())} tokens`,
    "Limits used": limitUse(agent, "all", now),
    "Other agents": joined(" · ", kin, agent.delegate && "may start helpers"),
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
    joined(", since ", `${agent.name}: ${stateWords(agent, now)}`, time(agent.stateSince)),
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
  editing: "while it is being edited",
  queue: "behind another message",
  paused: "until you continue the paused queue",
  limit: "until the limit resets",
  time: "until its time",
};

function holdWords(hold: string): string {
  return holds[hold] ?? `for: ${hold}`;
}

/** Where a message stands, as in "held until the turn ends". */
export function fate(message: Message): string {
  if (isPending(message) && message.heldBy === "time" && message.at) return `held until ${timeWords(message.at)}`;
  if (isPending(message) && message.heldBy) return `held ${holdWords(message.heldBy)}`;
  return joined(": ", message.status, message.reason);
}

/** Why a question cannot be read in full or answered from here, if so. */
export function caveat(question: Question): string | undefined {
  if (question.heldBy) return "Your draft hides this question. Clear it in the terminal first.";
  // A diff is the whole change, however little of it the screen shows.
  return question.cut && !isEdit(question) ? "Cut short. Open the terminal for the rest." : undefined;
}

export function wholeQuestion(question: Question): string {
  const options = question.options.map((option, i) => joined("\n   ", `${i + 1}. ${option.label}`, option.description));
  return joined("\n\n", question.text, question.detail, options.join("\n"), caveat(question));
}

/** Whether a question asks to change files, and comes with the change. */
export function isEdit(question: Question): boolean {
  return question.kind === "approval" && !!question.diff?.length;
}

/** Whether a notification has room for all that a question says. */
export function isBrief(question: Question): boolean {
  return !question.cut && !isEdit(question) && joined(" ", question.text, question.detail).length <= 160;
}

/** The number of the option that refuses, or of the one that allows what is shown and nothing more. */
export function verdict(question: Question, accept: boolean): number | undefined {
  if (!["approval", "plan", "trust"].includes(question.kind)) return undefined;
  const index = question.options.findIndex((option) => (accept ? option.grants === "once" : option.refuses));
  return index < 0 ? undefined : index + 1;
}

/** Whether an option refuses and asks what to do instead, as in "No, and tell Codex what to do differently". */
export function invitesReason({ refuses, label }: Option): boolean {
  return refuses && /\btell\b/i.test(label);
}

/** Whether a question is a page of a form, which may follow another without a pause. */
export function isFormPage(question: Question): boolean {
  return ["choice", "multi", "review"].includes(question.kind);
}
