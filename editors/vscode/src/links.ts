import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import * as vscode from "vscode";
import type { Agent } from "./protocol";
import { reporting, tell } from "./ui";

/** A URL, which is left to VS Code, or else a file's name with its line and column, if any. */
const words = /\w+:\/\/\S+|([\p{L}\p{M}\p{N}_~@+./-]*[./][\p{L}\p{M}\p{N}_+-]+)(?::(\d+)(?::(\d+))?)?/gu;

interface FileLink extends vscode.TerminalLink {
  open: () => unknown;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function find({ host, cwd, checkout }: Agent, name: string): string | undefined {
  const path = name.replace(/^~(?=\/)/, () => homedir());
  return host ? undefined : [cwd, checkout].flatMap((folder) => (folder ? resolve(folder, path) : [])).find(isFile);
}

/** VS Code looks for a name that it cannot place in the workspace, which is right only for an agent that works there. */
function worksInWorkspace({ host, cwd, checkout }: Agent): boolean {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return !host && folders.some(({ uri }) => uri.fsPath === cwd || uri.fsPath === checkout);
}

/** Makes the files that an agent names in its terminal open its own copies, wherever it has moved since it started. */
export function linkFiles(agentIn: (terminal: vscode.Terminal) => Agent | undefined): vscode.Disposable {
  const provider: vscode.TerminalLinkProvider<FileLink> = {
    provideTerminalLinks({ terminal, line }) {
      const agent = agentIn(terminal);
      if (!agent) return [];
      return [...line.matchAll(words)].flatMap(({ 0: whole, 1: name, 2: row, 3: column, index }) => {
        if (!name) return [];
        const path = find(agent, name);
        if (!path && worksInWorkspace(agent)) return [];
        const at = new vscode.Position(Math.max(Number(row ?? 1) - 1, 0), Math.max(Number(column ?? 1) - 1, 0));
        const absent = agent.host ? `${name} is on ${agent.host}.` : `${agent.name} has no file ${name}.`;
        const open = () =>
          path
            ? vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path), {
                selection: new vscode.Range(at, at),
              })
            : tell("Information", absent);
        return Object.assign(new vscode.TerminalLink(index, whole.length, "Open the agent's file"), { open });
      });
    },
    handleTerminalLink: ({ open }) => reporting(open),
  };
  return vscode.window.registerTerminalLinkProvider(provider);
}
