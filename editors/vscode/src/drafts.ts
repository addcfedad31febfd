import * as vscode from "vscode";
import type { Holds } from "./holds";
import type { Target } from "./rows";

export const promptLanguage = "agentd-prompt";

/** For whom a compose editor is, and which message it replaces. */
type Draft = Pick<Target, "agent" | "message">;

function openTabs(): Set<string> {
  const inputs = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map((tab) => tab.input));
  return new Set(inputs.flatMap((input) => (input instanceof vscode.TabInputText ? input.uri.toString() : [])));
}

/** What the compose editors are for. VS Code keeps their text through a reload, so this is kept too. */
export class Drafts {
  private readonly byUri: Map<string, Draft>;
  private readonly listeners = [
    vscode.workspace.onDidOpenTextDocument(
      (document) => this.isComposer(document) && this.restore(document.uri.toString()),
    ),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => this.forget(closed)),
  ];

  constructor(
    private readonly state: vscode.Memento,
    private readonly holds: Holds,
  ) {
    this.byUri = new Map(state.get<[string, Draft][]>("drafts", []));
    // A tab that is behind another may not have its document yet, and its message must not go in meanwhile.
    for (const uri of openTabs()) this.restore(uri);
  }

  of(document: vscode.TextDocument): Draft {
    return this.byUri.get(document.uri.toString()) ?? {};
  }

  /** The compose editor in which a message is being edited. */
  editing(message: string): vscode.TextDocument | undefined {
    return vscode.workspace.textDocuments.find((open) => this.isComposer(open) && this.of(open).message === message);
  }

  set(document: vscode.TextDocument, { agent, message }: Draft): void {
    const replaced = this.of(document).message;
    this.byUri.set(document.uri.toString(), { agent, message });
    if (replaced && replaced !== message) this.holds.release(replaced);
    this.save();
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private isComposer(document: vscode.TextDocument): boolean {
    return document.languageId === promptLanguage;
  }

  private restore(uri: string): void {
    const message = this.byUri.get(uri)?.message;
    if (message) this.holds.restore(message);
  }

  private forget(closed: readonly vscode.Tab[]): void {
    for (const { input } of closed) {
      const uri = input instanceof vscode.TabInputText ? input.uri.toString() : "";
      const draft = this.byUri.get(uri);
      if (!draft || openTabs().has(uri)) continue;
      this.byUri.delete(uri);
      if (draft.message) this.holds.release(draft.message);
      this.save();
    }
  }

  private save(): void {
    void this.state.update("drafts", [...this.byUri]);
  }
}
