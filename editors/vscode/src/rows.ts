// What the views show, as plain data.

import { basename } from "node:path";
import {
  type Background,
  byUrgency,
  canContinue,
  canRetry,
  caveat,
  details,
  fate,
  hasWorktree,
  type Icon,
  iconOf,
  icons,
  isEdit,
  isLive,
  statusOf,
  summary,
  wholeQuestion,
} from "./describe";
import { kinWords, type NameOf } from "./kin";
import { type Agent, isPending, type Message, type Option, type Plan, type Question } from "./protocol";
import { count, joined, line } from "./text";

/** What a command acts on, by ids. Options count from 1. */
export interface Target {
  agent?: string;
  question?: string;
  option?: number;
  message?: string;
  plan?: string;
  /** A diff is of a turn, of the branch, or else of what is to review. */
  turn?: number;
  branch?: boolean;
  /** The last turn that a shown diff covers, and the index of its first file. */
  through?: number;
  from?: number;
  /** A file, from the root of the agent's work tree. */
  path?: string;
  comment?: number;
  /** A time in the agent's conversation. */
  at?: string;
  /** The row that was clicked. */
  id?: string;
  /** A button in an editor's title was clicked. */
  inTitle?: boolean;
  /** The command is for a row, but VS Code could not say which. */
  lost?: true;
}

export interface Row extends Target {
  id: string;
  label: string;
  description?: string;
  tooltip?: string;
  icon?: Icon;
  /** Words for the `when` clauses of package.json. */
  context?: string;
  /** The command that a click runs. */
  click?: string;
  children?: Row[];
  /** The row starts folded. Whether the person has unfolded it is remembered under this name. */
  fold?: string;
}

/** What an agent's row has beyond the agent and its messages. */
export interface Extras extends Background {
  nameOf?: NameOf;
  rows?: Row[];
}

function groupBy<T>(items: T[], key: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return groups;
}

function projectOf(agent: Agent): string {
  return joined(":", agent.host, agent.project ?? agent.cwd);
}

/** A row for each project, in the order of their most urgent agents. */
export function projectRows(
  agents: Agent[],
  messages: Message[],
  extras: (agent: Agent) => Extras = () => ({}),
): Row[] {
  const queues = groupBy(messages, (message) => message.agent);
  return [...groupBy(agents.toSorted(byUrgency), projectOf)].map(([project, members]) => {
    const { host, project: root, cwd } = members[0] ?? {};
    const folder = root ?? cwd ?? "No folder";
    const waiting = members.filter((agent) => statusOf(agent) === "waiting").length;
    return {
      id: `project ${project}`,
      label: basename(folder) || folder,
      description: joined(
        " · ",
        host && `on ${host}`,
        count(members.length, "agent"),
        waiting > 0 && `${waiting} waiting`,
      ),
      tooltip: project,
      icon: { id: host ? "remote" : "repo" },
      children: members.map((agent) => agentRow(agent, queues.get(agent.id) ?? [], extras(agent))),
    };
  });
}

function agentRow(agent: Agent, messages: Message[], extras: Extras): Row {
  const status = statusOf(agent);
  const { nameOf = () => undefined } = extras;
  const background = { ...extras, kin: kinWords(agent, nameOf) };
  const urgent = [
    ...(agent.question ? questionRows(agent, agent.question) : []),
    ...messages.map((message) => messageRow(message, nameOf)),
  ];
  return {
    // VS Code remembers by id whether a row is folded, and a new question must show.
    id: joined(" ", "agent", agent.id, agent.question?.id, urgent.length > 0 && "open"),
    agent: agent.id,
    label: agent.managed ? agent.name : (agent.title ?? agent.name),
    description: joined(" · ", summary(agent, background), messages.length > 0 && count(messages.length, "message")),
    tooltip: details(agent, background),
    icon: agent.managed ? iconOf(agent) : { ...iconOf(agent), id: "eye" },
    context: joined(
      " ",
      "agent",
      agent.managed && "managed",
      isLive(agent) ? "live" : "resumable",
      status === "working" && "working",
      status === "limited" && "limited",
      canRetry(agent) && "failed",
      canContinue(agent) && "paused",
      agent.question && "asking",
      !!agent.changes?.files && "changed",
      hasWorktree(agent) && "worktree",
    ),
    click: "agentd.open",
    children: [...urgent, ...(extras.rows ?? [])],
    fold: urgent.length > 0 ? undefined : `agent ${agent.id}`,
  };
}

function questionRows(agent: Agent, question: Question): Row[] {
  const target = { agent: agent.id, question: question.id };
  const id = `question ${agent.id} ${question.id}`;
  const readable = { ...target, tooltip: wholeQuestion(question), click: "agentd.showQuestion" };
  const rows: Row[] = [
    { ...readable, id, label: question.text, icon: { id: "comment-discussion" }, context: "question" },
  ];
  const { detail, diff = [] } = question;
  const label = isEdit(question) && diff.map((file) => basename(file.path)).join(", ");
  // The terminal's drawing of an edit, under its file's name, cannot be read on one line.
  const isDrawing = label && detail?.startsWith(`${label}\n`);
  if (detail && !isDrawing) rows.push({ ...readable, id: `${id} detail`, label: detail, icon: { id: "code" } });
  if (label)
    rows.push({ ...readable, id: `${id} diff`, label, description: "review the change", icon: { id: "diff" } });
  const warning = caveat(question);
  if (warning) rows.push({ ...target, id: `${id} caveat`, label: warning, icon: { id: "info" }, click: "agentd.open" });
  const options = question.options.map((option, i) => ({
    ...target,
    id: `${id} ${i + 1}`,
    option: i + 1,
    label: option.label,
    description: option.description,
    tooltip: joined("\n", option.label, option.description),
    icon: optionIcon(option),
    context: option.note ? "option note" : "option",
    click: "agentd.answer",
  }));
  return [...rows, ...options];
}

export function optionIcon(option: Option): Icon {
  if (option.takes === "tick") return { id: option.ticked ? "pass" : "circle-large-outline" };
  if (option.refuses) return { id: "close", color: "errorForeground" };
  if (option.takes === "text") return { id: "edit" };
  return option.takes === "chat" ? { id: "comment" } : { id: "arrow-right", color: "textLink.foreground" };
}

function messageRow(message: Message, nameOf: NameOf): Row {
  const state = joined(" · ", fate(message), message.from && `from ${nameOf(message.from) ?? "another agent"}`);
  return {
    id: `message ${message.id}`,
    agent: message.agent,
    message: message.id,
    // Short, so that what holds it shows too.
    label: line(message.text, 32),
    description: state,
    tooltip: `${state}\n\n${message.text}`,
    icon: isPending(message) ? { id: "mail" } : { id: "warning", color: "errorForeground" },
    context: `message ${message.status}`,
  };
}

const taskIcons: Record<string, Icon> = {
  pending: icons.idle,
  starting: icons.starting,
  running: icons.working,
  checking: { ...icons.working, id: "beaker" },
  waiting: icons.waiting,
  done: icons.done,
  failed: icons.failed,
  blocked: icons.exited,
  stopped: icons.exited,
};

/** The plans that run, and the latest one in any case, so that its outcome can be seen. */
export function planRows(plans: Plan[]): Row[] {
  const shown = plans.filter((plan) => plan.state === "running" || plan === plans.at(-1));
  return shown.map(({ id, name, file, state, needsEnv, tasks }) => ({
    id: `plan ${id}`,
    plan: id,
    label: name,
    description: `${needsEnv ? "paused by a restart" : state} · ${tasks.filter((task) => task.state === "done").length} of ${tasks.length} done`,
    tooltip: file,
    icon: { id: "checklist" },
    context: joined(" ", "plan", state, needsEnv && "paused"),
    children: tasks.map((task) => ({
      id: `task ${id} ${task.name}`,
      agent: task.agent,
      label: task.name,
      description: joined(" · ", task.state, task.reason ?? task.kind),
      tooltip: joined("\n", `${task.name}: ${task.state}`, task.reason),
      icon: taskIcons[task.state] ?? icons.unknown,
      click: task.agent && "agentd.open",
    })),
  }));
}
