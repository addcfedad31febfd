import * as vscode from "vscode";
import type { Files } from "./files";
import type { Agent } from "./protocol";
import { localFile, referencesIn } from "./references";
import { reporting } from "./ui";

interface FileLink extends vscode.TerminalLink {
  open: () => unknown;
}

/** VS Code looks for a name that it cannot place in the workspace, which is right only for an agent that works there. */
function worksInWorkspace({ host, cwd, checkout }: Agent): boolean {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return !host && folders.some(({ uri }) => uri.fsPath === cwd || uri.fsPath === checkout);
}

/** Makes the files that an agent names in its terminal open its own copies, wherever it has moved since it started. */
export function linkFiles(files: Files, agentIn: (terminal: vscode.Terminal) => Agent | undefined): vscode.Disposable {
  const provider: vscode.TerminalLinkProvider<FileLink> = {
    provideTerminalLinks({ terminal, line }) {
      const agent = agentIn(terminal);
      if (!agent) return [];
      return referencesIn(line)
        .filter(({ name }) => !worksInWorkspace(agent) || localFile(agent, name))
        .map((reference) => {
          const link = new vscode.TerminalLink(
            reference.start,
            reference.end - reference.start,
            "Open the agent's file",
          );
          return Object.assign(link, { open: () => files.open(agent, reference) });
        });
    },
    handleTerminalLink: ({ open }) => reporting(open),
  };
  return vscode.window.registerTerminalLinkProvider(provider);
}
