import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Client } from "./client";
import { byUrgency, fate, isLive } from "./describe";
import { type Agent, isPending, type Message, messageOf, reasonOf } from "./protocol";
import type { Target } from "./rows";
import { line } from "./text";
import { agentFor, button, confirm, pickAgent, preferring, reporting, settings, tell } from "./ui";

/** Text is submitted as a message, or added to the agent's input box and left there. */
export type Mode = "send" | "insert";

export const promptLanguage = "agentd-prompt";

/** How long a message that nothing held may take before the person hears of it. */
const patienceMs = 20_000;

/** Gets text to agents, and keeps what does not get there in a compose editor. */
export class Outbox implements vscode.CodeLensProvider {
  private readonly redirected = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.redirected.event;

  /** For whom each compose editor is, and which message it replaces. */
  private readonly drafts = new WeakMap<vscode.TextDocument, Target>();
  private readonly submitting = new WeakSet<vscode.TextDocument>();
  /** The keys of sends that got no reply. Sending the same again with its key cannot double it. */
  private readonly doubtful = new Map<string, string>();
  private lastRecipient: string | undefined;

  constructor(private readonly client: Client) {
    client.roster.on("agent", (after, before) => {
      if (after.managed && (after.name !== before?.name || after.process !== before.process)) this.redirected.fire();
    });
  }

  /** Says above a compose editor's text who will get it. */
  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const { agent } = this.targetOf(document);
    const title = `Send to ${agent ? line(this.nameOf(agent)) : "an agent…"}`;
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

  /** Sends, inserts or, if the target is a message, replaces its text. On a failure the text opens in an editor. */
  async post(target: Target & { agent: string }, text: string, mode: Mode): Promise<void> {
    if (!(await this.attempt(target, text, mode))) await this.compose({ agent: target.agent }, text);
  }

  async compose(target: Target, content = ""): Promise<void> {
    const document = await vscode.workspace.openTextDocument({ language: promptLanguage, content });
    this.drafts.set(document, target);
    await vscode.window.showTextDocument(document, { preview: false });
  }

  /** Posts the active compose editor, and closes it once the daemon has the text. */
  async submit(mode: Mode): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (document?.languageId !== promptLanguage || this.submitting.has(document)) return;
    this.submitting.add(document);
    try {
      const draft = this.drafts.get(document) ?? {};
      const agent = await this.recipient(this.targetOf(document));
      if (!agent) return;
      const text = document.getText();
      const taken = await this.attempt({ ...draft, agent: agent.id }, text, mode);
      // After a refusal, the next try may be for another agent, or a message of its own.
      if (!taken) {
        this.drafts.delete(document);
        this.redirected.fire();
      }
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

  /** For whom a compose editor is, as long as that agent can take its text. */
  private targetOf(document: vscode.TextDocument): Target {
    const draft = this.drafts.get(document) ?? {};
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
      const outcome = reasonOf(error) || !text.trim() ? "did not get" : "may not have got";
      tell("Error", `${this.nameOf(agent)} ${outcome} your text, which is kept in an editor: ${messageOf(error)}`);
      return false;
    }
  }

  private async send(agent: string, text: string): Promise<Message> {
    const sending = `${agent}\n${text}`;
    const key = this.doubtful.get(sending) ?? randomUUID();
    this.doubtful.delete(sending);
    try {
      return await this.client.call("agent/send", { agent, text, key });
    } catch (error) {
      this.doubtful.set(sending, key);
      throw error;
    }
  }

  private async replace(id: string, text: string): Promise<Message> {
    const { status } = await this.client.call("message/get", { id });
    // An edit must not send a second copy of what became unconfirmed while it was being made.
    return this.client.call(status === "failed" || status === "cancelled" ? "message/retry" : "message/edit", {
      id,
      text,
    });
  }
}

function worksHere({ host, cwd, project }: Agent): boolean {
  return !host && [cwd, project].some((path) => path && vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path)));
}
