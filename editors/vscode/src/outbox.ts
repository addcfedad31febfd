import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Client } from "./client";
import { byUrgency, fate, isLive } from "./describe";
import { Drafts, promptLanguage } from "./drafts";
import { Holds } from "./holds";
import { type Agent, isPending, type Message, messageOf, reasonOf } from "./protocol";
import type { Target } from "./rows";
import { line } from "./text";
import { agentFor, ask, button, confirm, pickAgent, preferring, reporting, settings, tell } from "./ui";

/** Text is submitted as a message, or added to the agent's input box and left there. */
export type Mode = "send" | "insert";

/** How long a message that nothing held may take before the person hears of it. */
const patienceMs = 20_000;

/** Gets text to agents, and keeps what does not get there in a compose editor. */
export class Outbox implements vscode.CodeLensProvider {
  private readonly redirected = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.redirected.event;

  private readonly holds: Holds;
  private readonly drafts: Drafts;
  private readonly submitting = new WeakSet<vscode.TextDocument>();
  /** The keys of sends that got no reply. Sending the same again with its key cannot double it. */
  private readonly doubtful = new Map<string, string>();
  private lastRecipient: string | undefined;

  constructor(
    private readonly client: Client,
    state: vscode.Memento,
  ) {
    this.holds = new Holds(client, (id, error) => this.refuseEdit(id, error));
    this.drafts = new Drafts(state, this.holds);
    // After a reload, a draft is shown before its recipient is known.
    client.on("link", () => this.redirected.fire());
    client.roster.on("agent", (after, before) => {
      if (after.managed && (after.name !== before?.name || after.process !== before.process)) this.redirected.fire();
    });
  }

  /** Says above a compose editor's text who will get it. */
  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const { agent, message } = this.targetOf(document);
    const name = agent ? line(this.nameOf(agent)) : "an agent…";
    const title = message ? `Send to ${name}, in place of the message as it was` : `Send to ${name}`;
    return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: "agentd.sendComposed" })];
  }

  /** The target's agent, the only one if it works in this workspace, or else the one that the person picks. */
  async recipient(target: Target): Promise<Agent | undefined> {
    await this.client.connected();
    const title = "To which agent?";
    if (target.agent || target.lost) return agentFor(this.client.roster, target, title, isLive);
    const live = this.client.roster.agents.filter(isLive).sort(byUrgency);
    if (live.length === 1 && live.every(worksHere)) return live[0];
    const usual = settings().get<string>("defaultAgent");
    const ordered = preferring(preferring(live, worksHere), ({ name, kind }) => name === usual || kind === usual);
    return pickAgent(
      title,
      preferring(ordered, ({ id }) => id === this.lastRecipient),
    );
  }

  /** Sends or inserts. On a failure the text opens in an editor. */
  async post(target: { agent: string }, text: string, mode: Mode): Promise<void> {
    if (!(await this.attempt(target, text, mode))) await this.compose(target, text);
  }

  /** Sends from a box that keeps the text itself, and says whether the daemon has it. */
  reply(agent: string, text: string): Promise<boolean> {
    return this.attempt({ agent }, text, "send");
  }

  /** Queues a message, which with `at` is held until that time. The text is the caller's to keep. */
  async send(agent: string, text: string, at?: string): Promise<Message> {
    const sending = `${agent} ${at ?? ""}\n${text}`;
    const key = this.doubtful.get(sending) ?? randomUUID();
    this.doubtful.delete(sending);
    try {
      const timeZone = at && Intl.DateTimeFormat().resolvedOptions().timeZone;
      return await this.client.call("agent/send", { agent, text, key, at, timeZone });
    } catch (error) {
      this.doubtful.set(sending, key);
      throw error;
    }
  }

  /** The agent that a compose editor is for, if one has been chosen. */
  recipientOf(document: vscode.TextDocument): Agent | undefined {
    return this.client.roster.agent(this.targetOf(document).agent);
  }

  async compose(target: Target, content = ""): Promise<void> {
    const document = await vscode.workspace.openTextDocument({ language: promptLanguage, content });
    this.drafts.set(document, target);
    await vscode.window.showTextDocument(document, { preview: false });
  }

  /** Opens a message for editing, and holds it until the input box or the editor closes. */
  async edit(id: string): Promise<void> {
    const open = this.drafts.editing(id);
    if (open) {
      await vscode.window.showTextDocument(open);
      return;
    }
    const { agent, text } = await this.holds.take(id);
    const target = { agent, message: id };
    try {
      if (text.includes("\n") || text.length > 200) {
        await this.compose(target, text);
        return;
      }
      const edited = await ask("Edit the message", { value: text });
      if (edited?.trim() && !(await this.attempt(target, edited, "send"))) await this.compose(target, edited);
    } finally {
      if (!this.drafts.editing(id)) this.holds.release(id);
    }
  }

  /** Posts the active compose editor, and closes it once the daemon has the text. */
  async submit(mode: Mode): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (document?.languageId !== promptLanguage || this.submitting.has(document)) return;
    this.submitting.add(document);
    try {
      const { message } = this.drafts.of(document);
      if (message && mode === "insert") throw new Error("This is an edit of a message. Send it, or close it.");
      await this.client.connected();
      const agent = await this.recipient(this.targetOf(document));
      if (!agent) return;
      const text = document.getText();
      const taken = await this.attempt({ agent: agent.id, message }, text, mode);
      // After a refusal, the next try may be for another agent. An edit stays an edit, or it would go in twice.
      if (!taken && !message) this.redirect(document, {});
      if (taken && document.isUntitled && document.getText() === text) {
        await vscode.window.showTextDocument(document);
        await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
      }
    } finally {
      this.submitting.delete(document);
    }
  }

  /** Says whether a message went in or what holds it. Failures are the notifier's to announce. */
  report(accepted: Message): void {
    void reporting(async () => {
      const { id, agent } = accepted;
      const goingIn = isPending(accepted) && !accepted.heldBy;
      const current = () => this.client.call("message/get", { id });
      const message = goingIn
        ? await this.client.call("message/wait", { id, timeoutMs: patienceMs }).catch(current)
        : accepted;
      if (message.status === "delivered") confirm(`Delivered to ${this.nameOf(agent)}`);
      if (isPending(message)) {
        const cancel = button("Cancel Message", "cancelMessage", { message: id });
        tell("Information", `Your message to ${this.nameOf(agent)} is ${fate(message)}.`, cancel);
      }
    });
  }

  dispose(): void {
    this.drafts.dispose();
  }

  private redirect(document: vscode.TextDocument, target: Target): void {
    this.drafts.set(document, target);
    this.redirected.fire();
  }

  private refuseEdit(id: string, error: unknown): void {
    const detach = () => {
      const document = this.drafts.editing(id);
      if (document) this.redirect(document, { agent: this.drafts.of(document).agent });
    };
    const text = `Your edit cannot be made, and its text is kept in an editor: ${messageOf(error)}`;
    tell("Error", text, { title: "Make It a New Draft", run: detach });
  }

  /** For whom a compose editor is, as long as that agent can take its text. */
  private targetOf(document: vscode.TextDocument): Target {
    const draft = this.drafts.of(document);
    const meant = this.client.roster.agent(draft.agent);
    return meant && (isLive(meant) || draft.message) ? draft : {};
  }

  private nameOf(agent: string): string {
    return this.client.roster.agent(agent)?.name ?? agent;
  }

  private async attempt({ agent, message }: Target & { agent: string }, text: string, mode: Mode): Promise<boolean> {
    try {
      if (!text.trim()) throw new Error("there is no text");
      if (mode === "insert") {
        await this.client.call("agent/insert", { agent, text });
        confirm(`Added to ${this.nameOf(agent)}'s input box`);
      } else {
        this.report(await (message ? this.replace(message, text) : this.send(agent, text)));
      }
      this.lastRecipient = agent;
      return true;
    } catch (error) {
      if (message && ["tooLate", "noMessage"].includes(reasonOf(error) ?? "")) {
        this.refuseEdit(message, error);
        return false;
      }
      const outcome = reasonOf(error) || !text.trim() ? "did not get" : "may not have got";
      tell("Error", `${this.nameOf(agent)} ${outcome} your text, which is kept in an editor: ${messageOf(error)}`);
      return false;
    }
  }

  private async replace(id: string, text: string): Promise<Message> {
    const { status, dismissed } = await this.client.call("message/get", { id });
    // What was cancelled, retried or became unconfirmed during the edit must not be sent by it.
    return this.client.call(status === "failed" && !dismissed ? "message/retry" : "message/edit", { id, text });
  }
}

function worksHere({ host, cwd, project }: Agent): boolean {
  return !host && [cwd, project].some((path) => path && vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path)));
}
