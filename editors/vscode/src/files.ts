import { posix } from "node:path";
import * as vscode from "vscode";
import type { Client } from "./client";
import { excerpt, largeBytes, onlySide, sectionsOf } from "./excerpt";
import { markRemarks } from "./excerpt-lines";
import { type Content, type FileChange, reasonOf } from "./protocol";
import { localFile, type Place, type Reference } from "./references";
import type { Target } from "./rows";
import { tell } from "./ui";
import { type About, about, schemes, uriOf } from "./uris";

type Side = vscode.Uri | undefined;

/** The two sides of a changed file. One that does not exist is undefined. Unless `whole`, a large file is an excerpt. */
export function sidesOf({ agent, turn, branch }: Target, file: FileChange, whole = false): [before: Side, after: Side] {
  const { path, oldPath = path, status } = file;
  const pair: About["pair"] = whole || file.binary ? undefined : [file.oldBlob ?? "", file.newBlob ?? ""];
  const side = (side: "before" | "after", name: string, blob: string | undefined) => {
    const note = blob ? undefined : file.skipped ? "Too large to record." : "A submodule.";
    return uriOf(schemes.file, name, { agent, turn, branch, path, side, blob, note, pair });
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
  private readonly marks = markRemarks();
  /** The pairs of sides that are being read. VS Code asks for both at once. */
  private readonly reading = new Map<string, Promise<string[]>>();

  constructor(private readonly client: Client) {}

  async provideTextDocumentContent(uri: vscode.Uri, cancel: vscode.CancellationToken): Promise<string> {
    const { agent = "", path, side, blob, note, pair } = about(uri);
    if (note !== undefined) return note;
    if (!pair)
      return textOf(await this.client.call("agent/file", blob ? { agent, blob } : { agent, path }, cancel), blob);
    const key = `${agent} ${pair.join()}`;
    const both = this.reading.get(key) ?? this.readPair(agent, pair).finally(() => this.reading.delete(key));
    this.reading.set(key, both);
    return (await both)[side === "before" ? 0 : 1] ?? "";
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
    vscode.Disposable.from(this.registration, this.marks).dispose();
  }

  /** Both sides are excerpts, or neither is. */
  private async readPair(agent: string, pair: [string, string]): Promise<string[]> {
    const read = (limit: { maxBytes?: number }) =>
      Promise.all(
        pair.map(async (blob) =>
          blob ? textOf(await this.client.call("agent/file", { agent, blob, ...limit }), blob) : "",
        ),
      );
    return (await unlessTooLarge(read({ maxBytes: largeBytes }))) ?? (await this.excerpts(agent, pair)) ?? read({});
  }

  /** There are none of a binary file, or if the changes alone are more than the daemon gives. */
  private async excerpts(agent: string, [oldBlob, newBlob]: [string, string]): Promise<string[] | undefined> {
    const hasBoth = oldBlob && newBlob;
    const content = await unlessTooLarge(
      hasBoth
        ? this.client.call("agent/compare", { agent, oldBlob, newBlob })
        : this.client.call("agent/file", { agent, blob: oldBlob || newBlob }),
    );
    if (!content || content.binary) return undefined;
    const text = textOf(content, undefined);
    const sections = hasBoth ? sectionsOf(text) : [onlySide(text, oldBlob ? "old" : "new")];
    return [excerpt(sections, "old"), excerpt(sections, "new")];
  }
}

async function unlessTooLarge<T>(request: Promise<T>): Promise<T | undefined> {
  return request.catch((error: unknown) => {
    if (reasonOf(error) !== "tooLarge") throw error;
    return undefined;
  });
}

function textOf({ binary, size, text, base64 = "" }: Content, blob: string | undefined): string {
  if (binary) return `A binary file of ${size.toLocaleString()} bytes${blob ? `, ${blob.slice(0, 8)}` : ""}.`;
  // What is not UTF-8 is read as Latin-1, which keeps every byte apart.
  return text ?? Buffer.from(base64, "base64").toString("latin1");
}

function spot({ line = 1, column = 1 }: Reference): vscode.Range {
  return new vscode.Range(line - 1, column - 1, line - 1, column - 1);
}
