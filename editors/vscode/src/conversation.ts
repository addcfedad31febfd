import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import * as vscode from "vscode";
import type { Client } from "./client";
import { canRetry, changeWords, fate, isEdit, isLive, statusOf, summary } from "./describe";
import type { Files } from "./files";
import { LogReader } from "./log-reader";
import type { Renderer } from "./markdown";
import { ignoredClick, Motion } from "./motion";
import type { Outbox } from "./outbox";
import { type FromPage, type PageCommand, pageCommands, type Status, type ToPage } from "./page-messages";
import type { Agent, LogEntry } from "./protocol";
import type { Place } from "./references";
import { joined, line, shorten, visible } from "./text";
import { acts, reporting, tell } from "./ui";

export interface Services {
  client: Client;
  files: Files;
  outbox: Outbox;
  extension: vscode.Uri;
}

/** One agent's conversation, in a webview. */
export class Conversation {
  private readonly reader: LogReader;
  private problem: string | undefined;
  private status: Status | undefined;
  /** When the page's buttons last changed. */
  private readonly buttons = new Motion();
  private isReady = false;

  constructor(
    private readonly services: Services,
    readonly panel: vscode.WebviewPanel,
    public place: Place,
    renderer: Renderer,
    private at?: string,
  ) {
    const { client, extension } = services;
    this.reader = new LogReader(client.call, place.id, {
      page: (where, { entries, focus }, ends) => {
        const html = entries.map((entry) => ({ id: entry.id, html: renderer.entry(this.shortened(entry)) }));
        this.post({ type: "entries", where, entries: html, focus, ...ends });
      },
      problem: (text) => {
        this.problem = text;
        this.update();
      },
    });

    const retry = () => this.isReady && this.reader.retry();
    const retryFor = ({ id }: Agent) => id === place.id && retry();
    client.on("link", retry);
    client.roster.on("agent", retryFor);
    panel.onDidDispose(() => {
      this.isReady = false;
      this.reader.stop();
      client.off("link", retry);
      client.roster.off("agent", retryFor);
    });

    const { webview } = panel;
    const media = (name: string) => vscode.Uri.joinPath(extension, "media", name);
    panel.iconPath = { light: media("conversation-light.svg"), dark: media("conversation-dark.svg") };
    webview.options = { enableScripts: true, localResourceRoots: [] };
    webview.onDidReceiveMessage((message: FromPage) => reporting(() => this.receive(message)));
    webview.html = html(extension);
  }

  /** Goes to the turn of that time. */
  seek(at: string): void {
    if (this.isReady) this.reader.open(at);
    else this.at = at;
  }

  /** Brings the status up to date, and marks an ended turn seen if the person is looking. */
  update(): void {
    if (!this.isReady) return;
    const { client } = this.services;
    const agent = client.roster.agent(this.place.id);
    const status = this.statusOf(agent);
    if (JSON.stringify(status) !== JSON.stringify(this.status)) {
      if (JSON.stringify(status.buttons) !== JSON.stringify(this.status?.buttons)) this.buttons.stir();
      this.status = status;
      this.place = status.place;
      this.panel.title = line(status.place.name, 40);
      this.post(status);
    }
    if (agent?.unseen && this.isWatched) client.call("agent/markSeen", { agent: agent.id }).catch(() => undefined);
  }

  get isWatched(): boolean {
    return this.panel.visible && vscode.window.state.focused;
  }

  /** Tools take whole paths, of which the agent's own folder says nothing. */
  private shortened(entry: LogEntry): LogEntry {
    const { cwd } = this.place;
    return entry.role === "tool" && cwd && entry.text.startsWith(`${cwd}/`)
      ? { ...entry, text: entry.text.slice(cwd.length + 1) }
      : entry;
  }

  private statusOf(agent: Agent | undefined): Status {
    const common = { type: "status", problem: this.problem } as const;
    if (!agent) {
      const buttons = { resume: "Resume" };
      return { ...common, place: this.place, summary: "Not running", pending: [], takesReply: false, buttons };
    }
    const { id, host, cwd, checkout, question, changes } = agent;
    const queue = this.services.client.roster.messages.filter((message) => message.agent === id);
    const pending = [
      ...(question ? [joined(" ", "Asks:", question.text, !isEdit(question) && question.detail)] : []),
      ...queue
        .filter(({ status, heldBy }) => status !== "sending" && (heldBy ?? status !== "queued"))
        .map((message) => `${shorten(message.text, 60)} (${fate(message)})`),
    ];
    const live = isLive(agent);
    return {
      ...common,
      place: { id, host, cwd, checkout, name: agent.managed ? agent.name : (agent.title ?? agent.name) },
      summary: visible(summary({ ...agent, changes: undefined })),
      pending: pending.map((text) => visible(shorten(text, 300))),
      takesReply: live,
      buttons: {
        answer: question && "Answer…",
        interrupt: live && statusOf(agent) === "working" ? "Interrupt" : undefined,
        retry: canRetry(agent) ? "Retry" : undefined,
        handOver: statusOf(agent) === "limited" ? "Hand Over…" : undefined,
        review: changes?.files ? `Review ${changeWords(changes)}` : undefined,
        resume: live ? undefined : "Resume",
        terminal: live ? "Terminal" : undefined,
      },
    };
  }

  private async receive(message: FromPage): Promise<void> {
    const { files, outbox } = this.services;
    const agent = this.place.id;
    switch (message.type) {
      case "ready":
        [this.isReady, this.status] = [true, undefined];
        this.update();
        this.reader.open(this.at);
        break;
      case "earlier":
        await this.reader.earlier();
        break;
      case "later":
        this.reader.later();
        break;
      case "open":
        await files.open(this.place, message.reference);
        break;
      case "changes":
        await vscode.commands.executeCommand("agentd.reviewTurn", { agent, turn: message.turn });
        break;
      case "send":
        this.post({ type: "sent", text: message.text, taken: await outbox.reply(agent, message.text) });
        break;
      case "run":
        await this.run(message.command);
    }
  }

  private async run(command: PageCommand): Promise<void> {
    if (!pageCommands.includes(command)) return;
    if (acts(command, {}) && !this.buttons.takesClick()) tell("Warning", ignoredClick);
    else await vscode.commands.executeCommand(`agentd.${command}`, { agent: this.place.id });
  }

  private post(message: ToPage): void {
    if (this.isReady) void this.panel.webview.postMessage(message);
  }
}

/** The page has its style and script inside, and may load nothing. */
function html(extension: vscode.Uri): string {
  const read = (path: string) => readFileSync(vscode.Uri.joinPath(extension, path).fsPath, "utf8");
  const parts: Record<string, string> = {
    nonce: randomUUID(),
    style: read("media/conversation.css"),
    script: read("out/page.js"),
  };
  return read("media/conversation.html").replace(/\{\{(\w+)\}\}/g, (_, name: string) => parts[name] ?? "");
}
