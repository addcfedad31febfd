import * as vscode from "vscode";
import type { Client } from "./client";
import { caveat, invitesReason, isBrief, isEdit, isFormPage, verdict } from "./describe";
import type { Documents } from "./documents";
import type { Outbox } from "./outbox";
import { type Choice, choose } from "./picker";
import { type Agent, messageOf, type Question, reasonOf } from "./protocol";
import { optionIcon, type Target } from "./rows";
import { joined, line, wrapped } from "./text";
import { agentFor, ask, button, tell } from "./ui";

interface Asking {
  agent: Agent;
  question: Question;
}

/** The options that a person has picked, and what they typed in place of picking. */
interface Picked {
  options: number[];
  typed?: string;
}

/** How many characters a picker's row shows. */
const pickerColumns = 64;

/** Reading and answering questions. An answer always names the question that the person saw. */
export class Questions {
  /** The agents whose forms are being filled in here, so that their next pages need no announcing. */
  readonly filling = new Set<string>();

  constructor(
    private readonly client: Client,
    private readonly documents: Documents,
    private readonly outbox: Outbox,
  ) {}

  async show(target: Target): Promise<void> {
    const asking = await this.find(target);
    if (asking) await this.documents.showQuestion(asking.agent, asking.question);
  }

  /** Answers with the target's option, or else with those that the person picks. */
  async answer(target: Target, withNote = false): Promise<void> {
    const asking = await this.find(target);
    if (withNote && asking && !asking.question.options.some(({ note }) => note)) {
      throw new Error(`No answer to ${asking.agent.name}'s question takes a note.`);
    }
    if (asking) await this.converse(asking, target.option, withNote);
  }

  async decide(target: Target, accept: boolean): Promise<void> {
    const asking = await this.find(target);
    // With no target, the person has not seen the question yet.
    if (asking) await this.converse(asking, target.question ? verdict(asking.question, accept) : undefined, false);
  }

  private async find(target: Target): Promise<Asking | undefined> {
    await this.client.connected();
    const agent = await agentFor(this.client.roster, target, "Whose question?", (agent) => !!agent.question);
    if (!agent) return undefined;
    const { question } = agent;
    if (question && (target.question ?? question.id) === question.id) return { agent, question };
    this.refuseStale(agent);
    return undefined;
  }

  private refuseStale(agent: Agent): void {
    const asksAgain = this.client.roster.agent(agent.id)?.question;
    const buttons = asksAgain ? [button("Show the New Question", "showQuestion", { agent: agent.id })] : [];
    tell("Warning", `That question from ${agent.name} is no longer open, so nothing was answered.`, ...buttons);
  }

  private async converse({ agent, question }: Asking, clicked: number | undefined, withNote: boolean): Promise<void> {
    const direct = clicked !== undefined && question.options[clicked - 1]?.takes !== "tick";
    const picked = direct ? { options: [clicked] } : await this.pick({ agent, question }, clicked);
    if (!picked) return;

    const { options } = picked;
    const worded = options
      .flatMap((n) => question.options[n - 1] ?? [])
      .find((option) => (withNote && option.note) || option.takes === "text" || invitesReason(option));
    let text = picked.typed;
    if (worded && text === undefined) {
      text = await ask(`${agent.name}: ${question.text}`, { prompt: worded.label });
      if (text === undefined) return;
    }

    // After a click in the view, the view shows the next page.
    const inPickers = !direct || !!worded;
    if (isFormPage(question)) this.filling.add(agent.id);
    const next = await this.submit({ agent, question }, options, text).finally(() => this.filling.delete(agent.id));
    if (next && inPickers && isFormPage(next)) await this.converse({ agent, question: next }, undefined, false);
  }

  private async submit(
    { agent, question }: Asking,
    options: number[],
    text: string | undefined,
  ): Promise<Question | undefined> {
    // Some CLIs invite a reason, but take it only as the next prompt.
    const chosen = options.flatMap((n) => question.options[n - 1] ?? []);
    const isMessage = !chosen.some(({ note, takes }) => note || takes === "text");
    try {
      const answer = { agent: agent.id, question: question.id, options, text: isMessage ? undefined : text };
      const { next } = await this.client.call("agent/answer", answer);
      if (isMessage && text?.trim()) await this.sendReason(agent.id, text);
      return next;
    } catch (error) {
      if (reasonOf(error) === "staleQuestion") this.refuseStale(agent);
      else
        tell(
          "Error",
          `${agent.name} was not answered: ${messageOf(error)}`,
          button("Open Terminal", "terminal", { agent: agent.id }),
        );
      if (text) await this.outbox.compose({}, text);
      return undefined;
    }
  }

  /** A refusal ends the turn, and that pauses whatever is queued by then. */
  private async sendReason(agent: string, text: string): Promise<void> {
    await this.client.call("agent/wait", { agent, for: "idle", timeoutMs: 10_000 }).catch(() => undefined);
    await this.outbox.post({ agent }, text, "send");
  }

  private async pick({ agent, question }: Asking, clicked: number | undefined): Promise<Picked | undefined> {
    const many = question.options.some((option) => option.takes === "tick");
    if (isEdit(question) || (many && !isBrief(question))) await this.documents.showQuestion(agent, question);
    const options = question.options.map((option, i) => ({
      number: i + 1,
      label: line(option.label),
      detail: option.description && line(option.description),
      iconPath: many ? undefined : new vscode.ThemeIcon(optionIcon(option).id),
      picked: option.ticked !== (clicked === i + 1),
    }));
    // A refusal's text is left out: words typed by accident must not turn an approval down.
    const free = many ? 0 : question.options.findIndex(({ takes, refuses }) => takes === "text" && !refuses) + 1;
    const how = free
      ? "Type an answer of your own, or pick an option"
      : "Click an option below, or use the arrow keys and Enter";
    const chosen = await choose<Choice & { number?: number; typed?: string }>({
      title: line(`${agent.name}: ${question.text}`),
      placeholder: many ? line(question.detail ?? "") : how,
      items: many ? options : [...wordRows(question), ...options],
      many,
      typed: free ? (typed) => ({ number: free, typed, label: line(`Answer: ${typed}`) }) : undefined,
    });
    if (!chosen) return undefined;
    if (!chosen[0]?.harmless) return { options: chosen.flatMap(({ number }) => number ?? []), typed: chosen[0]?.typed };
    await this.documents.showQuestion(agent, question);
    return undefined;
  }
}

/** A picker covers the editor, so it says the whole question itself. Standing first, these rows also take a stray Enter. */
function wordRows(question: Question): Choice[] {
  const rows = wrapped(joined("\n", question.text || "A question", question.detail, caveat(question)), pickerColumns);
  return [...rows.map((label) => ({ label, harmless: true })), { label: "", kind: vscode.QuickPickItemKind.Separator }];
}
