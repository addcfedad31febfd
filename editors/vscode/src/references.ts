// The files that an agent names in its terminal and its replies.

import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Agent } from "./protocol";

/** Where an agent works. A session that only a search has found has no more than this. */
export type Place = Pick<Agent, "id" | "name" | "host" | "cwd" | "checkout">;

export interface Reference {
  name: string;
  /** From 1. */
  line?: number;
  column?: number;
}

/** A URL, which is no file, or else a file's name with its line and column, if any. A name starts where its word does. */
const words =
  /(?<![\p{L}\p{M}\p{N}_~@+./-])(?:\w+:\/\/\S+|([\p{L}\p{M}\p{N}_~@+./-]*[./][\p{L}\p{M}\p{N}_+-]+)(?:(?::|#L)(\d+)(?::(\d+)|-L?\d+)?)?)/gu;

/** The words of a text that may name a file, each with where it stands. */
export function referencesIn(text: string): (Reference & { start: number; end: number })[] {
  return [...text.matchAll(words)].flatMap(({ 0: whole, 1: name, 2: line, 3: column, index }) => {
    const [start, end] = [index, index + whole.length];
    return name ? { name, line: Number(line) || undefined, column: Number(column) || undefined, start, end } : [];
  });
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The path of the agent's own file of that name, if it is on this machine. */
export function localFile({ host, cwd, checkout }: Place, name: string): string | undefined {
  const path = name.replace(/^~(?=\/)/, () => homedir());
  return host ? undefined : [cwd, checkout].flatMap((folder) => (folder ? resolve(folder, path) : [])).find(isFile);
}

/** Whether a word is worth a link. Another machine is not asked about each, so there it must look like a file. */
export function namesFile(place: Place, { name, line }: Reference): boolean {
  if (place.host) return /\.[a-z]\w*$/i.test(name) && (name.includes("/") || line !== undefined);
  return localFile(place, name) !== undefined;
}
