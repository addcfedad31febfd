// What "@" completes in a compose editor: the recipient's files, and all the problems of a file.

import { relative } from "node:path";
import * as vscode from "vscode";
import { run } from "./binary";
import { promptLanguage } from "./drafts";
import type { Agent } from "./protocol";
import { problemWords, seriousProblems } from "./sources";
import { count } from "./text";

const mostFiles = 20_000;

/** Paths from the agent's folder. For an agent elsewhere, or none, they are the workspace's. */
async function filesOf(agent: Agent | undefined): Promise<string[]> {
  const folder = (!agent?.host && agent?.cwd) || vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (!folder) return [];
  // Git knows what is ignored, but a repository's settings can make it run a program.
  if (vscode.workspace.isTrusted) {
    const listed = await run("git", "-C", folder, "ls-files", "-zco", "--exclude-standard").catch(() => "");
    if (listed) return [...new Set(listed.split("\0").slice(0, -1).slice(0, mostFiles))];
  }
  const found = await vscode.workspace.findFiles(new vscode.RelativePattern(folder, "**"), undefined, mostFiles);
  return found.map(({ fsPath }) => relative(folder, fsPath));
}

async function problemItems(agent: Agent | undefined): Promise<vscode.CompletionItem[]> {
  const items = vscode.workspace.textDocuments.map(async (document) => {
    const problems = seriousProblems(document.uri);
    if (problems.length === 0) return [];
    const label = `@problems:${vscode.workspace.asRelativePath(document.uri)}`;
    const item = new vscode.CompletionItem({ label, description: count(problems.length, "problem") });
    const insertText = await problemWords(agent ?? {}, document, problems);
    return Object.assign(item, { insertText, kind: vscode.CompletionItemKind.Issue, keepWhitespace: true });
  });
  return (await Promise.all(items)).flat();
}

export function completeMentions(recipientOf: (document: vscode.TextDocument) => Agent | undefined): vscode.Disposable {
  const provider: vscode.CompletionItemProvider = {
    async provideCompletionItems(document, position) {
      const [typed] = /(?<=^|[\s(])@\S*$/.exec(document.lineAt(position).text.slice(0, position.character)) ?? [];
      if (!typed) return [];
      const range = new vscode.Range(position.translate(0, -typed.length), position);
      const agent = recipientOf(document);
      const files = (await filesOf(agent)).map((path) => {
        const item = new vscode.CompletionItem(`@${path}`, vscode.CompletionItemKind.File);
        // The space closes the list of files that the CLI itself would open.
        return Object.assign(item, { insertText: /\s/.test(path) ? `@"${path}" ` : `@${path} ` });
      });
      return [...(await problemItems(agent)), ...files].map((item) => Object.assign(item, { range }));
    },
  };
  return vscode.languages.registerCompletionItemProvider(promptLanguage, provider, "@");
}
