// Sending what is in the editor: selections, files and diagnostics.

import * as vscode from "vscode";
import { isLive } from "./describe";
import type { Mode, Outbox } from "./outbox";
import type { Agent } from "./protocol";
import { pathFor, quote } from "./quote";
import type { Roster } from "./roster";
import { joined } from "./text";
import { ask } from "./ui";

function quoteRange(agent: Agent, document: vscode.TextDocument, range: vscode.Range): string {
  // A selection of whole lines ends at the start of the next one.
  const last = range.end.character === 0 && !range.isSingleLine ? range.end.line : range.end.line + 1;
  const path = agent.host ? vscode.workspace.asRelativePath(document.uri) : document.fileName;
  return quote(agent, {
    path,
    language: document.languageId,
    text: document.getText(range),
    first: range.start.line + 1,
    last,
  });
}

function wholeLines(document: vscode.TextDocument, { start, end }: vscode.Range): vscode.Range {
  return document.validateRange(new vscode.Range(start.line, 0, end.line, Number.MAX_SAFE_INTEGER));
}

/** An agent that cannot read the file, being on another machine or the file unsaved, gets its text. */
async function mention(agent: Agent, uri: vscode.Uri): Promise<string> {
  if (!agent.host && uri.scheme === "file") return `See ${pathFor(agent, uri.fsPath)}`;
  const document = await vscode.workspace.openTextDocument(uri);
  return quoteRange(agent, document, document.validateRange(new vscode.Range(0, 0, document.lineCount, 0)));
}

export function sourceCommands(outbox: Outbox) {
  async function share(what: string, mode: Mode, words: (agent: Agent) => Promise<string[]> | string[]): Promise<void> {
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
    return share("the selection", mode, (agent) => ranges.map((range) => quoteRange(agent, document, range)));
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
    if (!agent) return;
    const parts = diagnostics.map(({ source, message, range }) =>
      joined(
        "\n",
        joined(": ", "Fix this problem", source, message),
        quoteRange(agent, document, wholeLines(document, range)),
      ),
    );
    await outbox.post({ agent: agent.id }, parts.join("\n\n"), mode);
  }

  return {
    sendSelection: selection("send"),
    insertSelection: selection("insert"),
    sendFile: files("send"),
    insertFile: files("insert"),
    fix,
  };
}

/** Offers each diagnostic to an agent, while there is one. */
export function offerFixes(roster: Roster): vscode.Disposable {
  const { QuickFix } = vscode.CodeActionKind;
  const titles = { send: "Ask an agent to fix this", insert: "Add this problem to an agent's input box" };
  const provider: vscode.CodeActionProvider = {
    provideCodeActions(document, _range, { diagnostics }) {
      if (diagnostics.length === 0 || !roster.agents.some(isLive)) return [];
      return Object.entries(titles).map(([mode, title]) => {
        const action = new vscode.CodeAction(title, QuickFix);
        action.command = { command: "agentd.fix", title, arguments: [document, diagnostics, mode] };
        return action;
      });
    },
  };
  return vscode.languages.registerCodeActionsProvider("*", provider, { providedCodeActionKinds: [QuickFix] });
}
