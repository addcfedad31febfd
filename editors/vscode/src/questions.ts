import * as vscode from "vscode";
import type { Client } from "./client";
import { caveat, isBrief, isEdit, isFormPage, verdict } from "./describe";
import type { Documents } from "./documents";
import { type Choice, choose } from "./picker";
import { type Agent, messageOf, type Question, reasonOf } from "./protocol";
import { optionIcon, type Target } from "./rows";
import { joined, line, wrapped } from "./text";
import { agentFor, ask, button, tell } from "./ui";

interface Asking {
  agent: Agent;
  question: Question;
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
    private readonly keepText: (text: string) => Promise<void>,
  ) {}

  async show(target: Target): Promise<void> {
    const asking = await this.find(target);
    if (asking) await this.documents.showQuestion(asking.agent, asking.question);
  }

  /** Answers with the target's option, or else with those that the person picks. */
  async answer(target: Target, withNote = false): Promise<void> {
    const asking = await this.find(target);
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
    const options = direct ? [clicked] : await this.pick({ agent, question }, clicked);
    if (!options) return;

    let text: string | undefined;
    const worded = options.map((n) => question.options[n - 1]).find((option) => withNote || option?.takes === "text");
    if (worded) {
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
    try {
      return (await this.client.call("agent/answer", { agent: agent.id, question: question.id, options, text })).next;
    } catch (error) {
      if (reasonOf(error) === "staleQuestion") this.refuseStale(agent);
      else
        tell(
          "Error",
          `${agent.name} was not answered: ${messageOf(error)}`,
          button("Open Terminal", "terminal", { agent: agent.id }),
        );
      if (text) await this.keepText(text);
      return undefined;
    }
  }

  private async pick({ agent, question }: Asking, clicked: number | undefined): Promise<number[] | undefined> {
    const many = question.options.some((option) => option.takes === "tick");
    if (isEdit(question) || (many && !isBrief(question))) await this.documents.showQuestion(agent, question);
    const options = question.options.map((option, i) => ({
      number: i + 1,
      label: line(option.label),
      detail: option.description && line(option.description),
      iconPath: many ? undefined : new vscode.ThemeIcon(optionIcon(option).id),
      picked: option.ticked !== (clicked === i + 1),
    }));
    const chosen = await choose<Choice & { number?: number }>({
      title: line(`${agent.name}: ${question.text}`),
      placeholder: many ? line(question.detail ?? "") : "Click an option below, or use the arrow keys and Enter",
      items: many ? options : [...wordRows(question), ...options],
      many,
    });
    if (!chosen?.[0]?.harmless) return chosen?.flatMap(({ number }) => number ?? []);
    await this.documents.showQuestion(agent, question);
    return undefined;
  }
}

/** A picker covers the editor, so it says the whole question itself. Standing first, these rows also take a stray Enter. */
function wordRows(question: Question): Choice[] {
  const rows = wrapped(joined("\n", question.text || "A question", question.detail, caveat(question)), pickerColumns);
  return [...rows.map((label) => ({ label, harmless: true })), { label: "", kind: vscode.QuickPickItemKind.Separator }];
}
