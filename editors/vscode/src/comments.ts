import * as vscode from "vscode";
import type { Client } from "./client";
import { placeIn } from "./excerpt";
import { firstInFile, numbersOf } from "./excerpt-lines";
import type { Files } from "./files";
import type { Comment } from "./protocol";
import { findLines } from "./quote";
import type { Target } from "./rows";
import { joined, line, visible } from "./text";
import { ask, pickOne } from "./ui";
import { about, schemes } from "./uris";
import { placeOf } from "./work-rows";

/** A comment as the gutter shows it. VS Code hands it back to the commands of its buttons. */
interface Shown extends vscode.Comment {
  agent: string;
  comment: number;
}

/** Shows the daemon's comments in the gutter of each open file that they are about, and adds to them from there. */
export class Comments {
  private readonly controller = vscode.comments.createCommentController("agentd", "agentd");
  /** Each thread, with the comment that it was made from, by document and comment. */
  private threads = new Map<string, { thread: vscode.CommentThread; look: string }>();
  private due: NodeJS.Timeout | undefined;
  private readonly listeners = [vscode.workspace.onDidOpenTextDocument, vscode.workspace.onDidCloseTextDocument].map(
    (event) => event(({ uri }) => uri.scheme === schemes.file && this.drawSoon()),
  );

  constructor(
    private readonly client: Client,
    private readonly files: Files,
    private readonly keepText: (agent: string, text: string) => Promise<void>,
  ) {
    this.controller.options = { prompt: "Comment for the agent", placeHolder: "What should the agent change here?" };
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: (document) => (takesComments(document.uri) ? ownLines(document) : []),
    };
    client.roster.on("review", () => this.drawSoon());
    client.on("link", (link) => link.state === "connected" && this.drawSoon());
  }

  /** The commands of the buttons in the gutter's own box. */
  readonly buttons = {
    addComment: async ({ thread, text }: vscode.CommentReply) => {
      const { agent = "", path = "", side } = about(thread.uri);
      const document = await vscode.workspace.openTextDocument(thread.uri);
      const [first, last] = [thread.range.start.line, thread.range.end.line];
      const code = document.getText(new vscode.Range(first, 0, last, Number.MAX_SAFE_INTEGER));
      const line = firstInFile(document, first, last);
      const request = line
        ? this.client.call("review/comment", {
            agent,
            path,
            line,
            endLine: line + last - first,
            text,
            code,
            old: side === "before",
          })
        : Promise.reject(new Error("A comment cannot take in a line with ⋯, which is not in the file."));
      await this.keeping(agent, text, request);
      thread.dispose();
    },
    saveComment: async ({ agent, comment, body }: Shown) => {
      const text = typeof body === "string" ? body : body.value;
      await this.keeping(agent, text, this.client.call("review/edit", { agent, comment, text }));
      this.stopEditing({ agent, comment });
    },
    cancelComment: (given: Shown | vscode.CommentReply) =>
      "thread" in given ? given.thread.dispose() : this.stopEditing(given),
  };

  async show(target: Target): Promise<void> {
    const found = await this.find(target, "Show which comment?");
    if (found) await this.files.view(found.agent, { name: found.comment.path, line: found.comment.line });
  }

  /** Edits a comment in the gutter if that is where its button was, and otherwise in an input box. */
  async edit(target: Target | Shown): Promise<void> {
    const inGutter = [...this.threads.values()].find(({ thread }) => thread.comments[0] === target)?.thread;
    if (inGutter) {
      inGutter.comments = [{ ...(target as Shown), mode: vscode.CommentMode.Editing }];
      return;
    }
    const found = await this.find(target, "Edit which comment?");
    if (!found) return;
    const { agent, comment } = found;
    if (comment.text.includes("\n"))
      throw new Error("That comment has several lines. Edit it where its file shows it.");
    const text = await ask(`Comment on ${placeOf(comment)}`, { value: comment.text });
    if (text) await this.keeping(agent, text, this.client.call("review/edit", { agent, comment: comment.id, text }));
  }

  async delete(target: Target): Promise<void> {
    const found = await this.find(target, "Delete which comment?");
    if (found) await this.client.call("review/delete", { agent: found.agent, comment: found.comment.id });
  }

  dispose(): void {
    clearTimeout(this.due);
    vscode.Disposable.from(this.controller, ...this.listeners).dispose();
  }

  private async find(target: Target, title: string): Promise<{ agent: string; comment: Comment } | undefined> {
    const { roster } = this.client;
    const all = roster.agents.flatMap(({ id, name }) =>
      roster.comments(id).map((comment) => {
        return { agent: id, comment, label: line(`${name}: ${placeOf(comment)}`), detail: line(comment.text) };
      }),
    );
    if (!target.comment) return pickOne(target, title, all, "There is no comment.");
    const found = all.find(({ agent, comment }) => agent === target.agent && comment.id === target.comment);
    if (!found) throw new Error("That comment has been sent or deleted.");
    return found;
  }

  /** VS Code empties its box whatever becomes of the text. */
  private async keeping(agent: string, text: string, request: Promise<unknown>): Promise<void> {
    await request.catch(async (error: unknown) => {
      await this.keepText(agent, text);
      throw error;
    });
  }

  private stopEditing({ agent, comment }: Target): void {
    for (const entry of this.threads.values()) {
      const [shown] = entry.thread.comments as Shown[];
      if (shown && shown.agent === agent && shown.comment === comment) entry.look = "";
    }
    this.draw();
  }

  private drawSoon(): void {
    this.due ??= setTimeout(() => this.draw(), 0);
  }

  private draw(): void {
    this.due = undefined;
    const earlier = this.threads;
    this.threads = new Map();
    for (const document of vscode.workspace.textDocuments.filter(({ uri }) => takesComments(uri))) {
      const { agent = "", path, side } = about(document.uri);
      for (const comment of this.client.roster.comments(agent)) {
        if (comment.path !== path || comment.old !== (side === "before")) continue;
        const key = `${document.uri.toString()} ${comment.id}`;
        const entry = earlier.get(key) ?? { thread: this.threadFor(document, comment), look: "" };
        earlier.delete(key);
        // A comment that is being edited is left alone while only its place changes.
        const look = JSON.stringify([comment.text, comment.outdated]);
        if (entry.look !== look) entry.thread.comments = [shown(agent, comment)];
        this.threads.set(key, { ...entry, look });
      }
    }
    for (const { thread } of earlier.values()) thread.dispose();
  }

  private threadFor(document: vscode.TextDocument, comment: Comment): vscode.CommentThread {
    // The daemon's lines are those of the file as it is now, and this may be the file of an earlier turn.
    const [text, numbers] = [document.getText(), numbersOf(document)];
    const [first, isLeftOut] = numbers
      ? placeIn(text, numbers, comment.code, comment.line)
      : [findLines(text, comment.code, comment.line) - 1, false];
    let last = first + comment.endLine - comment.line;
    // The comment's lines may go on past its section of an excerpt.
    if (numbers) last = isLeftOut ? first : Math.min(last, [...numbers, 0].indexOf(0, first) - 1);
    const range = document.validateRange(new vscode.Range(first, 0, last, 0));
    const thread = this.controller.createCommentThread(document.uri, range, []);
    const name = this.client.roster.agent(about(document.uri).agent)?.name ?? "the agent";
    const where = numbers && (isLeftOut ? `on line ${comment.line} (left out here)` : `on line ${numbers[first] ?? 0}`);
    thread.label = line(joined(", ", `For ${name}`, where, "not sent yet"));
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }
}

function takesComments(uri: vscode.Uri): boolean {
  return uri.scheme === schemes.file && about(uri).note === undefined;
}

/** All of a document, but for the remarks of an excerpt. */
function ownLines(document: vscode.TextDocument): vscode.Range[] {
  const numbers = numbersOf(document)?.concat(0);
  if (!numbers) return [new vscode.Range(0, 0, document.lineCount - 1, 0)];
  const starts = [...numbers.keys()].filter((at) => numbers[at] && !numbers[at - 1]);
  return starts.map((at) => new vscode.Range(at, 0, numbers.indexOf(0, at) - 1, 0));
}

function shown(agent: string, { id, text, outdated }: Comment): Shown {
  // A string, unlike a MarkdownString, is shown as it is.
  const [body, label] = [visible(text), outdated ? "outdated" : undefined];
  return { agent, comment: id, body, label, author: { name: "You" }, mode: vscode.CommentMode.Preview };
}
