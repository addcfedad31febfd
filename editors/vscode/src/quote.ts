// Putting files, selections and diagnostics into words for an agent.

import { relative } from "node:path";
import type { Agent } from "./protocol";

/** Where the agent that gets the words works. It is empty while none has been chosen. */
export type Reader = Pick<Agent, "host" | "cwd" | "checkout">;

export interface Excerpt {
  path: string;
  language: string;
  text: string;
  /** From 1. Left out where the agent may not find the text at those lines. */
  lines?: { first: number; last: number };
}

/** A path from the agent's folder if it lies there, and otherwise in full. */
export function pathFor(agent: Reader, path: string): string {
  if (agent.host || !agent.cwd || !path.startsWith("/")) return path;
  const inside = relative(agent.cwd, path);
  return inside === ".." || inside.startsWith("../") ? path : inside || ".";
}

/** The text in a fence that nothing in it can close, under its path and lines. */
export function quote(agent: Reader, { path, language, text, lines }: Excerpt): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  const span = lines && (lines.first === lines.last ? `:${lines.first}` : `:${lines.first}-${lines.last}`);
  const where = pathFor(agent, path) + (span ?? " (as my editor has it; the file may differ for you)");
  return `In ${where}\n${fence}${language}\n${text.replace(/\r?\n$/, "")}\n${fence}`;
}

/** The line, from 1, at which a text has these lines. Of several it is the nearest, and of none it is `near` itself. */
export function findLines(text: string, code: string, near: number): number {
  const [lines, wanted] = [text.split(/\r?\n/), code.replace(/\r?\n$/, "").split(/\r?\n/)];
  const isAt = (first: number) => wanted.every((line, i) => lines[first - 1 + i] === line);
  for (let away = 0; away < Math.max(near, lines.length); away++) {
    const found = [near - away, near + away].find(isAt);
    if (found) return found;
  }
  return Math.min(near, lines.length);
}
