import { isFormPage, verdict } from "./describe";
import type { Agent, Message, Question } from "./protocol";
import { isBrief, type Questions } from "./questions";
import type { Roster } from "./roster";
import { joined, line } from "./text";
import { type Button, button, settings, tell } from "./ui";

/** Announces each question, finished turn and failure, once. */
export function announceChanges(roster: Roster, questions: Questions): void {
  // A question can leave and come back, as when a host is lost for a while.
  const announced = new Map<string, string>();
  const wanted = (name: string) => settings().get<boolean>(`notify.${name}`);

  roster.on("agent", (agent, before) => {
    if (!agent.managed) return;
    const { question } = agent;
    if (before?.question) announced.set(agent.id, before.question.id);
    if (question && question.id !== announced.get(agent.id)) {
      const expected = questions.filling.has(agent.id) && isFormPage(question);
      if (wanted("questions") && !expected) announceQuestion(agent, question);
    }
    if (!before) return;
    const target = { agent: agent.id };
    const terminal = button("Open Terminal", "terminal", target);
    if (before.turn === "running" && agent.turn === "completed" && wanted("finished")) {
      tell("Information", `${agent.name} has finished.`, button("Show Reply", "reply", target), terminal);
    }
    if (!wanted("failures")) return;
    // A crash also fails the turn, which is no second piece of news.
    if (before.process !== "exited" && crashed(agent)) {
      tell("Error", `${agent.name} exited with code ${agent.exitCode ?? 0}.`, button("Resume", "resume", target));
    } else if (before.turn !== "error" && agent.turn === "error") {
      tell("Error", `${agent.name}'s turn failed.`, terminal);
    }
  });
  roster.on("trouble", (message) => announceTrouble(roster.agent(message.agent), message));
}

/** Codes from 128 up are those of signals, which is how an agent is stopped on purpose. */
function crashed({ process, exitCode = 0 }: Agent): boolean {
  return process === "exited" && exitCode > 0 && exitCode < 128;
}

function announceQuestion(agent: Agent, question: Question): void {
  const target = { agent: agent.id, question: question.id };
  const buttons: Button[] = [];
  if (isBrief(question)) {
    for (const option of [verdict(question, true), verdict(question, false)]) {
      const label = option && question.options[option - 1]?.label;
      if (label) buttons.push(button(label, "answer", { ...target, option }));
    }
  } else {
    // What does not fit here must be read before it is accepted.
    buttons.push(button(question.diff?.length ? "Review Edit" : "Read", "showQuestion", target));
  }
  buttons.push(button("Answer…", "answer", target));
  const text = joined(" ", question.text, !question.diff?.length && question.detail);
  tell("Warning", `${agent.name} asks: ${line(text)}`, ...buttons);
}

function announceTrouble(agent: Agent | undefined, message: Message): void {
  const target = { agent: message.agent, message: message.id };
  const subject = `Your message to ${agent?.name ?? message.agent}, "${line(message.text, 40)}"`;
  const outcome = message.status === "failed" ? "failed and is kept" : "may or may not have gone in";
  const text = joined(": ", `${subject}, ${outcome}`, message.reason);
  tell("Error", text, button("Retry", "retryMessage", target), button("Open Terminal", "terminal", target));
}
