import type { Agent, Message, Option, Question } from "../../src/protocol";

export function agent(name: string, more: Partial<Agent> = {}): Agent {
  const still = {
    sidechain: false,
    unseen: false,
    draft: false,
    needsYou: false,
    ready: false,
    paused: false,
    queued: 0,
  };
  const running = { managed: true, process: "running", activity: "idle", turn: "none" };
  return { id: name, name, kind: "claude", cwd: "/p", project: "/p", ...still, ...running, ...more };
}

export function option(label: string, more: Partial<Option> = {}): Option {
  return { label, takes: "choice", selected: false, ticked: false, note: false, refuses: false, ...more };
}

export function question(id: string, more: Partial<Question> = {}): Question {
  const options = [
    option("Always", { grants: "always" }),
    option("Yes", { grants: "once" }),
    option("No", { refuses: true }),
  ];
  return { id, kind: "approval", text: "Run it?", cut: false, options, ...more };
}

export function message(id: string, status: string): Message {
  const plain = { when: "ready", truncated: false, command: false, dismissed: false };
  return { id, agent: "a", text: id, status, ...plain, createdAt: "2026-01-01T00:00:00Z" };
}
