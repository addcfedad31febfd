// Sending what is in the editor: selections, files and diagnostics.

import { existsSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import * as vscode from "vscode";
import { copyFor } from "./checkouts";
import { isLive } from "./describe";
import { firstInFile } from "./excerpt-lines";
import type { Mode, Outbox } from "./outbox";
import type { Agent } from "./protocol";
import { type Excerpt, pathFor, quote, type Reader } from "./quote";
import type { Roster } from "./roster";
import { count, joined } from "./text";
import { ask } from "./ui";
import { about } from "./uris";

/** The numbers of some lines of a document, given from 0, if a file on disk has them at the same place. */
async function linesIn(
  path: string,
  document: vscode.TextDocument,
  from: number,
  to: number,
): Promise<Excerpt["lines"]> {
  const first = firstInFile(document, from, to);
  const bytes = isAbsolute(path) && (await readFile(path).catch(() => undefined));
  if (!bytes || !first) return undefined;
  const part = (text: string, start: number) =>
    text
      .split(/\r?\n/)
      .slice(start, start + to - from + 1)
      .join("\n");
  const isThere = part(new TextDecoder().decode(bytes), first - 1) === part(document.getText(), from);
  return isThere ? { first, last: first + to - from } : undefined;
}

async function quoteRange(agent: Reader, document: vscode.TextDocument, range: vscode.Range): Promise<string> {
  // A selection of whole lines ends at the start of the next one.
  const last = range.end.character === 0 && !range.isSingleLine ? range.end.line - 1 : range.end.line;
  const ours = about(document.uri).path;
  const here = ours ? join(agent.checkout ?? "", ours) : document.fileName;
  const path = agent.host ? (ours ?? vscode.workspace.asRelativePath(document.uri)) : copyFor(agent, here);
  const lines = agent.host ? undefined : await linesIn(path, document, range.start.line, last);
  return quote(agent, { path, language: document.languageId, text: document.getText(range), lines });
}

function wholeLines(document: vscode.TextDocument, { start, end }: vscode.Range): vscode.Range {
  return document.validateRange(new vscode.Range(start.line, 0, end.line, Number.MAX_SAFE_INTEGER));
}

/** An agent gets the text of a file that is unsaved, is not in its checkout, or is on another machine. */
async function mention(agent: Agent, uri: vscode.Uri): Promise<string> {
  const isUnsaved = vscode.workspace.textDocuments.some(
    (open) => open.isDirty && open.uri.toString() === uri.toString(),
  );
  if (!agent.host && uri.scheme === "file" && !isUnsaved) {
    const copy = copyFor(agent, uri.fsPath);
    if (existsSync(copy)) return `See ${pathFor(agent, copy)}`;
    if (statSync(uri.fsPath).isDirectory()) throw new Error(`${agent.name}'s checkout has no ${pathFor(agent, copy)}.`);
  }
  const document = await vscode.workspace.openTextDocument(uri);
  return quoteRange(agent, document, document.validateRange(new vscode.Range(0, 0, document.lineCount, 0)));
}

/** A file's errors and warnings, in the order of their lines. */
export function seriousProblems(uri: vscode.Uri): vscode.Diagnostic[] {
  const serious = vscode.languages
    .getDiagnostics(uri)
    .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning);
  return serious.sort((a, b) => a.range.start.compareTo(b.range.start));
}

export async function problemWords(
  agent: Reader,
  document: vscode.TextDocument,
  problems: vscode.Diagnostic[],
): Promise<string> {
  const parts = problems.map(async ({ source, message, range }) =>
    joined(
      "\n",
      joined(": ", "Fix this problem", source, message),
      await quoteRange(agent, document, wholeLines(document, range)),
    ),
  );
  return (await Promise.all(parts)).join("\n\n");
}

export function sourceCommands(outbox: Outbox) {
  async function share(what: string, mode: Mode, words: (agent: Agent) => Promise<string[]>): Promise<void> {
    const agent = await outbox.recipient({});
    if (!agent) return;
    const parts = await words(agent);
    const request =
      mode === "send"
        ? await ask(`Send ${what} to ${agent.name}`, { prompt: "What should it do? This may stay empty" })
        : "";
    if (request !== undefined) await outbox.post({ agent: agent.id }, joined("\n\n", request.trim(), ...parts), mode);
  }

  const selection = (mode: Mode) => () => {
    if (!vscode.window.activeTextEditor) throw new Error("Select some text in an editor first.");
    const { document, selections, selection } = vscode.window.activeTextEditor;
    const selected = selections.filter((range) => !range.isEmpty);
    const ranges = selected.length > 0 ? selected : [wholeLines(document, selection)];
    return share("the selection", mode, (agent) =>
      Promise.all(ranges.map((range) => quoteRange(agent, document, range))),
    );
  };

  const files = (mode: Mode) => (clicked?: vscode.Uri, selected?: unknown) => {
    const single = clicked ?? vscode.window.activeTextEditor?.document.uri;
    if (!single) throw new Error("Open a file first, or right-click one in the Explorer.");
    const uris = Array.isArray(selected) && selected.length > 0 ? (selected as vscode.Uri[]) : [single];
    return share(uris.length > 1 ? "the files" : "the file", mode, (agent) =>
      Promise.all(uris.map((uri) => mention(agent, uri))),
    );
  };

  async function fix(document: vscode.TextDocument, diagnostics: vscode.Diagnostic[], mode: Mode): Promise<void> {
    const agent = await outbox.recipient({});
    if (agent) await outbox.post({ agent: agent.id }, await problemWords(agent, document, diagnostics), mode);
  }

  function sendProblems(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    const problems = document ? seriousProblems(document.uri) : [];
    if (!document || problems.length === 0) throw new Error("Open a file that has errors or warnings first.");
    return fix(document, problems, "send");
  }

  return {
    sendSelection: selection("send"),
    insertSelection: selection("insert"),
    sendFile: files("send"),
    insertFile: files("insert"),
    fix,
    sendProblems,
  };
}

/** Offers each diagnostic to an agent, while there is one. */
export function offerFixes(roster: Roster): vscode.Disposable {
  const { QuickFix } = vscode.CodeActionKind;
  const provider: vscode.CodeActionProvider = {
    provideCodeActions(document, _range, { diagnostics }) {
      if (diagnostics.length === 0) return [];
      const offer = (title: string, problems: readonly vscode.Diagnostic[], mode: Mode) => {
        const command = { command: "agentd.fix", title, arguments: [document, problems, mode] };
        return Object.assign(new vscode.CodeAction(title, QuickFix), { command });
      };
      const all = seriousProblems(document.uri);
      const whole = `Ask an agent to fix all ${count(all.length, "problem")} of this file`;
      return [
        offer("Ask an agent to fix this", diagnostics, "send"),
        ...(all.length > diagnostics.length ? [offer(whole, all, "send")] : []),
        offer("Add this problem to an agent's input box", diagnostics, "insert"),
      ];
    },
  };
  // VS Code asks for fixes again when a provider comes or goes, but not when one would now answer otherwise.
  let offer: vscode.Disposable | undefined;
  const withdraw = () => {
    offer?.dispose();
    offer = undefined;
  };
  roster.on("change", () => {
    if (!roster.agents.some(isLive)) withdraw();
    else offer ??= vscode.languages.registerCodeActionsProvider("*", provider, { providedCodeActionKinds: [QuickFix] });
  });
  return new vscode.Disposable(withdraw);
}
