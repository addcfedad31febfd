// What the extension and a conversation's page tell each other.

import type { Place, Reference } from "./references";

/** The commands that the page's buttons run, each for its agent. */
export const pageCommands = ["answer", "interrupt", "retry", "handOver", "review", "resume", "terminal"] as const;
export type PageCommand = (typeof pageCommands)[number];

/** What VS Code keeps of a page through a reload. */
export interface PageState {
  place: Place;
  draft: string;
}

export interface Entries {
  type: "entries";
  where: "instead" | "before" | "after";
  entries: { id: string; html: string }[];
  hasEarlier: boolean;
  hasLater: boolean;
  /** The id of the entry to show. */
  focus?: string;
}

export interface Status {
  type: "status";
  place: Place;
  summary: string;
  /** What the agent asks, and the messages that wait for it. */
  pending: string[];
  problem?: string;
  takesReply: boolean;
  buttons: Partial<Record<PageCommand, string>>;
}

export type ToPage = Entries | Status | { type: "sent"; text: string; taken: boolean };

export type FromPage =
  | { type: "ready" | "earlier" | "later" }
  | { type: "open"; reference: Reference }
  | { type: "changes"; turn: number }
  | { type: "run"; command: PageCommand }
  | { type: "send"; text: string };
