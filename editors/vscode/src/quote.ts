// Putting files, selections and diagnostics into words for an agent.

import { relative } from "node:path";
import type { Agent } from "./protocol";

export interface Excerpt {
  path: string;
  language: string;
  text: string;
  /** Lines count from 1. */
  first: number;
  last: number;
}

/** A path from the agent's folder if it lies there, and otherwise in full. */
export function pathFor(agent: Agent, path: string): string {
  if (agent.host || !agent.cwd || !path.startsWith("/")) return path;
  const inside = relative(agent.cwd, path);
  return inside === ".." || inside.startsWith("../") ? path : inside || ".";
}

/** The text in a fence that nothing in it can close, under its path and lines. */
export function quote(agent: Agent, { path, language, text, first, last }: Excerpt): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  const lines = first === last ? `${first}` : `${first}-${last}`;
  return `In ${pathFor(agent, path)}:${lines}\n${fence}${language}\n${text.replace(/\r?\n$/, "")}\n${fence}`;
}
