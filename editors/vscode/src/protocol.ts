// The part of agentd's protocol that the extension uses. See docs/protocol.md.

import type { CancellationToken } from "vscode-jsonrpc";

export const protocolVersion = 1;

export interface Agent {
  id: string;
  name: string;
  kind: string;
  cwd?: string;
  pid?: number;
  project?: string;
  /** The root of the work tree that holds `cwd`. */
  checkout?: string;
  branch?: string;
  title?: string;
  /** Set for an agent of another machine, whose paths mean nothing here. */
  host?: string;
  managed: boolean;
  sidechain: boolean;
  /** A daemon of the first release gives neither of these two. */
  status?: string;
  needsYou?: boolean;
  failure?: { kind: string; text?: string };
  stuck?: string;
  process: string;
  exitCode?: number;
  ending?: string;
  signal?: string;
  activity: string;
  doing?: string;
  turn: string;
  unseen: boolean;
  heldBy?: string;
  draft: boolean;
  question?: Question;
  model?: string;
  context?: { used: number; limit?: number };
  warning?: string;
  queued: number;
  paused: boolean;
  lastActivity?: string;
  stateSince?: string;
}

/** Something that a person may want to hear of. */
export interface AgentEvent {
  type: string;
  text: string;
  agent: Agent;
}

export interface Question {
  id: string;
  kind: string;
  text: string;
  detail?: string;
  diff?: { path: string; before: string; after: string }[];
  options: Option[];
  cut: boolean;
  heldBy?: string;
}

export interface Option {
  label: string;
  description?: string;
  takes: string;
  ticked: boolean;
  note: boolean;
  refuses: boolean;
  /** How far a yes reaches, where that is known. */
  grants?: string;
}

export interface Message {
  id: string;
  agent: string;
  text: string;
  status: string;
  heldBy?: string;
  reason?: string;
  dismissed?: boolean;
  createdAt: string;
}

export interface Kind {
  kind: string;
  name: string;
  command: string[];
  installed: boolean;
}

export interface Host {
  name: string;
  connected: boolean;
  error?: string;
}

export interface Plan {
  id: string;
  name: string;
  file: string;
  state: string;
  /** Nothing more starts until plan/resume. */
  needsEnv: boolean;
  revision: number;
  tasks: { name: string; kind: string; state: string; agent?: string; reason?: string }[];
}

export interface Greeting {
  protocolVersion: number;
  version: string;
  capabilities: Record<string, boolean>;
  windowMinutes: number;
  defaultFilter: string;
}

export interface StartParams {
  kind: string;
  cwd?: string;
  host?: string;
  worktree?: { branch: string; base?: string; setup?: string[] };
}

type Nothing = Record<string, never>;
type OnAgent<More = unknown, Result = Agent> = [{ agent: string } & More, Result];
type OnMessage<More = unknown> = [{ id: string } & More, Message];

/** Each request's params and result. */
export interface Requests {
  initialize: [{ protocolVersion: number; clientName: string }, Greeting];
  "kind/list": [{ host?: string }, { kinds: Kind[] }];
  "host/list": [Nothing, { hosts: Host[] }];
  "agent/subscribe": [{ windowMinutes?: number; all?: boolean; events: true }, { agents: Agent[] }];
  "agent/start": [StartParams, Agent];
  "agent/resume": OnAgent<{ force?: boolean }>;
  "agent/interrupt": OnAgent;
  "agent/stop": OnAgent;
  "agent/remove": OnAgent;
  "agent/markSeen": OnAgent;
  "agent/continue": OnAgent;
  "agent/rename": OnAgent<{ name: string }>;
  "agent/reply": OnAgent<unknown, { text: string }>;
  "agent/insert": OnAgent<{ text: string }>;
  "agent/send": OnAgent<{ text: string; key: string }, Message>;
  "agent/answer": OnAgent<{ question: string; options: number[]; text?: string }, { next?: Question }>;
  "plan/list": [Nothing, { plans: Plan[] }];
  "plan/stop": [{ plan: string }, Plan];
  "plan/resume": [{ plan: string }, Plan];
  "message/list": [{ open: true }, { messages: Message[] }];
  "message/get": OnMessage;
  "message/wait": OnMessage<{ timeoutMs: number }>;
  "message/hold": OnMessage;
  "message/release": OnMessage;
  "message/cancel": OnMessage;
  "message/edit": OnMessage<{ text?: string; when?: "now" | "interrupt" }>;
  "message/retry": OnMessage<{ text?: string }>;
}

export type Call = <M extends keyof Requests>(
  method: M,
  params: Requests[M][0],
  cancel?: CancellationToken,
) => Promise<Requests[M][1]>;

/** The word by which the daemon says why it refused. */
export function reasonOf(error: unknown): string | undefined {
  return (error as { data?: { reason?: string } } | undefined)?.data?.reason;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a message may still go in. */
export function isPending(message: Message): boolean {
  return message.status === "queued" || message.status === "sending";
}

/** Whether a message did not go in, or may not have, and nobody has dealt with it. */
export function isTroubled(message: Message): boolean {
  return !message.dismissed && (message.status === "failed" || message.status === "unconfirmed");
}
