// The rows under an agent for its changes, its comments and its turns.

import { basename, dirname } from "node:path";
import { changeWords, type Icon, icons, lineCounts } from "./describe";
import type { Agent, Comment, Diff, FileChange, TurnSummary } from "./protocol";
import type { Row, Target } from "./rows";
import { count, firstLine, joined } from "./text";
import type { Loaded } from "./work";

/** Where these rows get what the roster lacks. */
export interface Sources {
  turns(agent: Agent): Loaded<TurnSummary[]>;
  diff(agent: Agent, turn?: number): Loaded<Diff>;
  isUnfolded(fold: string): boolean;
}

/** The daemon keeps the checkpoints of this many turns. */
const mostTurns = 200;

export function workRows(agent: Agent, comments: Comment[], sources: Sources): Row[] {
  /** A row whose children are fetched once it is unfolded. */
  function lazy<T>(row: Row, load: () => Loaded<T>, rows: (loaded: T) => Row[]): Row {
    const loaded = sources.isUnfolded(row.id) ? load() : undefined;
    const isThere = loaded !== undefined && typeof loaded !== "string";
    const children = isThere ? rows(loaded) : [];
    const label = isThere ? "Nothing" : ((loaded as string | undefined) ?? "Loading…");
    return { ...row, fold: row.id, children: children.length > 0 ? children : [{ id: `${row.id} note`, label }] };
  }
  const withFiles = (row: Row) =>
    lazy(
      row,
      () => sources.diff(agent, row.turn),
      ({ files }) => files.map((file) => fileRow(row, file)),
    );

  const rows: Row[] = [];
  if (agent.changes?.files) {
    rows.push(
      withFiles({
        id: `changes ${agent.id}`,
        agent: agent.id,
        label: "To review",
        description: changeWords(agent.changes),
        icon: { id: "diff-multiple" },
        context: "changes",
        click: "agentd.review",
      }),
    );
  }
  if (comments.length > 0) rows.push(reviewRow(agent, comments));
  if (agent.managed && agent.turnNumber) {
    const turnRows = (turns: TurnSummary[]) =>
      turns
        .slice(-mostTurns)
        .reverse()
        .map((turn) => (turn.changes?.files ? withFiles(turnRow(agent, turn)) : turnRow(agent, turn)));
    const row = { id: `turns ${agent.id}`, agent: agent.id, label: "Turns", icon: { id: "history" } };
    rows.push(lazy(row, () => sources.turns(agent), turnRows));
  }
  return rows;
}

const turnIcons: Record<string, Icon> = {
  running: icons.working,
  completed: { id: "check" },
  failed: icons.failed,
  interrupted: icons.interrupted,
};

function turnRow(agent: Agent, { number, state, prompt = "", reply, changes, undone, startedAt }: TurnSummary): Row {
  const changed = changes?.files ? changes : undefined;
  return {
    id: `turn ${agent.id} ${number}`,
    agent: agent.id,
    turn: number,
    at: startedAt,
    label: `Turn ${number}`,
    description: joined(" · ", undone && "undone", changed && lineCounts(changed), firstLine(prompt)),
    tooltip: joined("\n\n", joined(" · ", state, changed && changeWords(changed)), prompt, reply),
    icon: undone ? { id: "discard" } : (turnIcons[state] ?? icons.unknown),
    context: joined(" ", "turn", changed && (undone ? "undone" : "changed")),
    click: changed ? "agentd.reviewTurn" : "agentd.conversation",
  };
}

const fileIcons: Record<string, Icon> = {
  added: { id: "diff-added", color: "charts.green" },
  deleted: { id: "diff-removed", color: "charts.red" },
  renamed: { id: "diff-renamed" },
};

function fileRow({ id, agent, turn }: Target & { id: string }, file: FileChange): Row {
  const { path, oldPath, status } = file;
  const size = file.skipped ? "too large" : file.binary ? "binary" : lineCounts(file);
  return {
    id: `${id} file ${path}`,
    agent,
    turn,
    path,
    label: basename(path),
    description: joined(" · ", size, path.includes("/") && dirname(path)),
    tooltip: joined(" from ", `${path}: ${status}`, oldPath),
    icon: fileIcons[status] ?? { id: "diff-modified", color: "charts.blue" },
    context: "file",
    click: "agentd.reviewFile",
  };
}

export function placeOf({ path, line, endLine }: Comment): string {
  return `${basename(path)}:${line}${endLine > line ? `-${endLine}` : ""}`;
}

function reviewRow(agent: Agent, comments: Comment[]): Row {
  return {
    id: `review ${agent.id}`,
    agent: agent.id,
    label: count(comments.length, "comment"),
    description: "not sent yet",
    icon: { id: "comment-discussion" },
    context: "review",
    children: comments.map((comment) => ({
      id: `comment ${agent.id} ${comment.id}`,
      agent: agent.id,
      comment: comment.id,
      label: placeOf(comment),
      description: joined(" · ", comment.outdated && "outdated", comment.text),
      tooltip: joined("\n\n", comment.path, comment.code, comment.text),
      icon: { id: "comment" },
      context: "comment",
      click: "agentd.showComment",
    })),
  };
}
