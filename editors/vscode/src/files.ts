import { posix } from "node:path";
import * as vscode from "vscode";
import type { Client } from "./client";
import type { FileChange } from "./protocol";
import { localFile, type Place, type Reference } from "./references";
import type { Target } from "./rows";
import { tell } from "./ui";
import { about, schemes, uriOf } from "./uris";

type Side = vscode.Uri | undefined;

/** The two sides of a changed file. One that does not exist is undefined. */
export function sidesOf({ agent, turn }: Target, file: FileChange): [before: Side, after: Side] {
  const { path, oldPath = path, status } = file;
  const side = (side: "before" | "after", name: string, blob: string | undefined) => {
    const note = blob ? undefined : file.skipped ? "Too large to record." : "A submodule.";
    return uriOf(schemes.file, name, { agent, turn, path, side, blob, note });
  };
  return [
    status === "added" ? undefined : side("before", oldPath, file.oldBlob),
    status === "deleted" ? undefined : side("after", path, file.newBlob),
  ];
}

/** Reads agents' files through the daemon: the sides of a diff, and files on other machines. */
export class Files implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(schemes.file, this);

  constructor(private readonly client: Client) {}

  async provideTextDocumentContent(uri: vscode.Uri, cancel: vscode.CancellationToken): Promise<string> {
    const { agent = "", path, blob, note } = about(uri);
    if (note !== undefined) return note;
    const file = await this.client.call("agent/file", blob ? { agent, blob } : { agent, path }, cancel);
    if (file.binary)
      return `A binary file of ${file.size.toLocaleString()} bytes${blob ? `, ${blob.slice(0, 8)}` : ""}.`;
    // What is not UTF-8 is read as Latin-1, which keeps every byte apart.
    return file.text ?? Buffer.from(file.base64 ?? "", "base64").toString("latin1");
  }

  /** Opens a file that an agent has named: its own copy, or on another machine a view of it. */
  async open(place: Place, reference: Reference): Promise<void> {
    const { name } = reference;
    const local = localFile(place, name);
    if (local) {
      await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(local), { selection: spot(reference) });
    } else if (place.host) {
      const path = posix.resolve(place.cwd ?? "/", name);
      const fromRoot = place.checkout ? posix.relative(place.checkout, path) : path;
      await this.view(place.id, { ...reference, name: fromRoot });
    } else {
      tell("Information", `${place.name} has no file ${name}.`);
    }
  }

  /** Shows a file of the agent's work tree as it is now, read-only and open to comments. */
  async view(agent: string, reference: Reference): Promise<void> {
    const uri = uriOf(schemes.file, reference.name, { agent, path: reference.name, side: "after" });
    this.changed.fire(uri);
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(uri), { selection: spot(reference) });
  }

  dispose(): void {
    this.registration.dispose();
  }
}

function spot({ line = 1, column = 1 }: Reference): vscode.Range {
  return new vscode.Range(line - 1, column - 1, line - 1, column - 1);
}
