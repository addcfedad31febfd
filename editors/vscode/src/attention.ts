import { sep } from "node:path";
import * as vscode from "vscode";
import { real } from "./checkouts";
import type { Conversations } from "./conversations";
import type { Agent } from "./protocol";
import type { Terminals } from "./terminals";
import { settings } from "./ui";

/** Decides of which agents this window notifies. */
export class Attention {
  private readonly started = new Set<string>();

  constructor(
    private readonly terminals: Terminals,
    private readonly conversations: Conversations,
  ) {}

  /** An agent that this window has started is its own, wherever it works. */
  adopt({ id }: Agent): void {
    this.started.add(id);
  }

  isOurs({ id, host, project, checkout, cwd }: Agent): boolean {
    const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => real(uri.fsPath));
    // No window has the project of another machine, and an empty window is there for all.
    if (host || folders.length === 0 || this.started.has(id) || settings().get("notify.otherProjects")) return true;
    const [roots, places] = [present(project, checkout), present(project, checkout, cwd)];
    return folders.some(
      (folder) => places.some((place) => holds(folder, place)) || roots.some((root) => holds(root, folder)),
    );
  }

  isWatched({ id }: Agent): boolean {
    return this.conversations.isWatched(id) || this.terminals.isWatched(id);
  }
}

function present(...paths: (string | undefined)[]): string[] {
  return paths.flatMap((path) => (path ? real(path) : []));
}

function holds(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
