// Putting files, selections and diagnostics into words for an agent.

import { relative } from "node:path";
import type { Agent } from "./protocol";

export interface Excerpt {
  path: string;
  language: string;
  text: string;
  /** From 1. Left out where the agent may not find the text at those lines. */
  lines?: { first: number; last: number };
}

/** A path from the agent's folder if it lies there, and otherwise in full. */
export function pathFor(agent: Agent, path: string): string {
  if (agent.host || !agent.cwd || !path.startsWith("/")) return path;
  const inside = relative(agent.cwd, path);
  return inside === ".." || inside.startsWith("../") ? path : inside || ".";
}

/** The text in a fence that nothing in it can close, under its path and lines. */
export function quote(agent: Agent, { path, language, text, lines }: Excerpt): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  const span = lines && (lines.first === lines.last ? `:${lines.first}` : `:${lines.first}-${lines.last}`);
  const where = pathFor(agent, path) + (span ?? " (as my editor has it; the file may differ for you)");
  return `In ${where}\n${fence}${language}\n${text.replace(/\r?\n$/, "")}\n${fence}`;
}
