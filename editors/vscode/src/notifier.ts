import type { Attention } from "./attention";
import type { Client } from "./client";
import { canRetry, isBrief, isEdit, isFormPage, verdict } from "./describe";
import type { Agent, AgentEvent, Message, Question } from "./protocol";
import type { Questions } from "./questions";
import type { Target } from "./rows";
import { firstLine, joined, line } from "./text";
import { type Button, button, settings, show, tell } from "./ui";

/** Shows the daemon's events, and each message that fails. */
export class Notifier {
  /**
   * The one question whose notification has buttons that answer. VS Code hides notifications without
   * a word to us, and the others then slide, so a second Yes could take the place of the first.
   */
  private answerable: Target | undefined;

  constructor(
    private readonly client: Client,
    private readonly questions: Questions,
    attention: Attention,
  ) {
    client.on("event", (event) => {
      const { agent, type } = event;
      // Neither a terminal nor a conversation says what to do about a stuck message or an exit.
      const isPlain = attention.isWatched(agent) && type !== "stuck" && type !== "exited";
      if (agent.managed && attention.isOurs(agent) && !isPlain) this.announce(event);
    });
    client.roster.on("trouble", (message) => this.announceTrouble(message));
  }

  private announce({ type, text, agent }: AgentEvent): void {
    const wanted = (name: string) => settings().get<boolean>(`notify.${name}`);
    const target = { agent: agent.id };
    const terminal = button("Open Terminal", "terminal", target);
    const remedy = agent.status === "exited" ? button("Resume", "resume", target) : terminal;
    const { question } = agent;
    if (type === "waiting" && wanted("questions")) {
      if (!question) tell("Warning", text, terminal);
      else if (!this.questions.filling.has(agent.id) || !isFormPage(question)) this.ask(agent.id, text, question);
    } else if (type === "finished" && wanted("finished")) {
      void this.announceReply(agent, text);
    } else if ((type === "failed" || type === "exited") && wanted("failures")) {
      tell("Error", text, ...(canRetry(agent) ? [button("Retry", "retry", target)] : []), remedy);
    } else if (type === "limited" && wanted("failures")) {
      tell("Warning", text, button("Hand Over…", "handOver", target), button("Send Later…", "sendLater", target));
    } else if (type === "reset" && wanted("failures")) {
      tell("Information", text, ...(canRetry(agent) ? [button("Retry", "retry", target)] : []), remedy);
    } else if (type === "stuck" && wanted("failures")) {
      tell("Warning", text, ...(agent.stuck === "paused" ? [button("Continue", "continue", target)] : []), remedy);
    }
  }

  private async announceReply({ id: agent, turnNumber: turn }: Agent, sentence: string): Promise<void> {
    const reply = await this.client.call("agent/reply", { agent, turn }).catch(() => undefined);
    const buttons = [button("Show Reply", "conversation", { agent })];
    if (this.client.roster.agent(agent)?.changes?.files) buttons.unshift(button("Review", "review", { agent }));
    tell("Information", joined(": ", sentence, line(firstLine(reply?.text ?? ""), 160)), ...buttons);
  }

  private ask(agent: string, sentence: string, question: Question): void {
    const target = { agent, question: question.id };
    const buttons: Button[] = [];
    if (!isBrief(question)) {
      // What does not fit here must be read before it is accepted.
      buttons.push(button(isEdit(question) ? "Review Edit" : "Read", "showQuestion", target));
    } else if (!this.isOpen(this.answerable)) {
      for (const option of [verdict(question, true), verdict(question, false)]) {
        const label = option && question.options[option - 1]?.label;
        if (label) buttons.push(button(label, "answer", { ...target, option }));
      }
      if (buttons.length > 0) this.answerable = target;
    }
    buttons.push(button("Answer…", "answer", target));
    void show("Warning", joined(" ", sentence, line(question.detail ?? "")), buttons).then(() => {
      if (this.answerable === target) this.answerable = undefined;
    });
  }

  private isOpen(target: Target | undefined): boolean {
    return !!target && this.client.roster.agent(target.agent)?.question?.id === target.question;
  }

  private announceTrouble(message: Message): void {
    const target = { agent: message.agent, message: message.id };
    const name = this.client.roster.agent(message.agent)?.name ?? message.agent;
    const outcome = message.status === "failed" ? "failed and is kept" : "may or may not have gone in";
    const text = joined(": ", `Your message to ${name}, "${line(message.text, 40)}", ${outcome}`, message.reason);
    tell("Error", text, button("Retry", "retryMessage", target), button("Open Terminal", "terminal", target));
  }
}
