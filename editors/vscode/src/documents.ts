import { basename } from "node:path";
import * as vscode from "vscode";
import { isEdit, verdict, wholeQuestion } from "./describe";
import { Motion } from "./motion";
import type { Agent, Question } from "./protocol";
import type { Roster } from "./roster";
import { joined, line, visible } from "./text";
import { about, schemes, uriOf } from "./uris";
import { caughtUp } from "./window";

function documentOf(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  const { uri, modified } = (tab?.input ?? {}) as { uri?: vscode.Uri; modified?: vscode.Uri };
  return modified ?? uri;
}

/** Read-only documents: a reply, a question in full, and both sides of an edit. */
export class Documents implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  /** When the editor's title buttons last appeared, moved or became those of another tab. */
  readonly titleButtons = new Motion();
  private layout = "";

  private readonly texts = new Map<string, string>();
  private readonly disposables = [
    ...[schemes.reply, schemes.question, schemes.diff, schemes.wideDiff].map((scheme) =>
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && this.texts.delete(uri.toString())),
    vscode.window.tabGroups.onDidChangeTabs(() => this.noteLayout()),
    vscode.window.tabGroups.onDidChangeTabGroups(() => this.noteLayout()),
  ];

  constructor(roster: Roster) {
    roster.on("agent", (after, before) => {
      if (before?.question && before.question.id !== after.question?.id) this.close(before.id, before.question.id);
    });
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? "This is out of date. Open it again from the Agents view.";
  }

  async showReply(agent: Agent, text: string): Promise<void> {
    await this.showText(uriOf(schemes.reply, `${agent.name} replied`, { agent: agent.id }), text);
  }

  /** Opens a question as text. An edit also opens in the diff editor, a tab for each file, with the text beside it. */
  async showQuestion(agent: Agent, question: Question): Promise<void> {
    const query = { agent: agent.id, question: question.id };
    const words = uriOf(schemes.question, `${agent.name} asks`, query);
    if (!isEdit(question)) return this.showText(words, wholeQuestion(question));
    const files = question.diff ?? [];
    const scheme = verdict(question, true) ? schemes.diff : schemes.wideDiff;
    // The columns are fixed, so that opening it again from the text adds no third.
    const { One, Two } = vscode.ViewColumn;
    await this.showText(words, wholeQuestion(question), { viewColumn: Two, preserveFocus: true, preview: false });
    for (const [i, file] of files.entries()) {
      const side = (side: "before" | "after") => this.put(uriOf(scheme, file.path, { ...query, side }), file[side]);
      const title = joined(
        ", ",
        `${basename(file.path)} (${agent.name}'s edit`,
        files.length > 1 && `file ${i + 1} of ${files.length}`,
      );
      await vscode.commands.executeCommand("vscode.diff", side("before"), side("after"), line(`${title})`), {
        preview: false,
        viewColumn: One,
      });
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private put(uri: vscode.Uri, text: string): vscode.Uri {
    this.texts.set(uri.toString(), text);
    this.changed.fire(uri);
    return uri;
  }

  private async showText(uri: vscode.Uri, text: string, where?: vscode.TextDocumentShowOptions): Promise<void> {
    const document = await vscode.workspace.openTextDocument(this.put(uri, visible(text) + "\n"));
    await vscode.window.showTextDocument(
      await vscode.languages.setTextDocumentLanguage(document, "agentd-text"),
      where,
    );
  }

  private noteLayout(): void {
    const groups = vscode.window.tabGroups.all;
    const layout = JSON.stringify(
      groups.map(({ isActive, activeTab }) => [isActive, documentOf(activeTab)?.toString() ?? activeTab?.label]),
    );
    if (layout !== this.layout) this.titleButtons.stirUntil(caughtUp());
    this.layout = layout;
  }

  private close(agent: string, question: string): void {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const answered = tabs.filter((tab) => {
      const target = about(documentOf(tab));
      return target.agent === agent && target.question === question;
    });
    if (answered.length > 0) void vscode.window.tabGroups.close(answered, true);
  }
}
