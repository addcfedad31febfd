// A document of ours says in its URI what it is about, so that its buttons still work after a reload.

import * as vscode from "vscode";
import type { Target } from "./rows";

/** The editor's title buttons depend on the scheme. A `wideDiff` is an edit with no yes for it alone, and gets no Accept. */
export const schemes = {
  reply: "agentd-reply",
  question: "agentd-question",
  diff: "agentd-diff",
  wideDiff: "agentd-wide-diff",
  file: "agentd-file",
  review: "agentd-review",
};

export interface About extends Target {
  side?: "before" | "after";
  /** The daemon's id for a file's contents. Without one, it is the file as it is now. */
  blob?: string;
  /** The blobs of both sides, where a large file is to be shown as an excerpt. */
  pair?: [before: string, after: string];
  /** Shown in place of contents that are no text. */
  note?: string;
  /** Tells apart the diffs that one request gave at different times. */
  digest?: string;
}

export function uriOf(scheme: string, path: string, about: About): vscode.Uri {
  return vscode.Uri.from({ scheme, path: path.replace(/^\/*/, "/"), query: JSON.stringify(about) });
}

export function about(uri: vscode.Uri | undefined): About {
  if (!uri || !Object.values(schemes).includes(uri.scheme)) return {};
  try {
    return JSON.parse(uri.query) as About;
  } catch {
    // An earlier release's tab has been restored.
    return { lost: true };
  }
}
