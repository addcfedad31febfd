import { EventEmitter } from "node:events";
import { type Agent, type Comment, isPending, isTroubled, type Message, type Plan, type Review } from "./protocol";

interface Events {
  /** Anything has changed. */
  change: [];
  /** One agent has changed. There is no `before` for a new one. */
  agent: [after: Agent, before: Agent | undefined];
  /** A message has failed or become unconfirmed. */
  trouble: [Message];
  /** An agent's comments have changed. */
  review: [];
}

/** The editor's copy of the daemon's agents, open messages and plans. */
export class Roster extends EventEmitter<Events> {
  private byId = new Map<string, Agent>();
  private open = new Map<string, Message>();
  private readonly plansById = new Map<string, Plan>();
  private readonly reviews = new Map<string, Comment[]>();
  private loaded = false;
  /** For each list of messages that is on its way, the ids that have been announced since it was asked for. */
  private readonly overtaking = new Set<Set<string>>();

  get agents(): Agent[] {
    return [...this.byId.values()].filter((agent) => !agent.sidechain);
  }

  /** The open messages, oldest first. */
  get messages(): Message[] {
    return [...this.open.values()].sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
  }

  get plans(): Plan[] {
    return [...this.plansById.values()];
  }

  agent(id: string | undefined): Agent | undefined {
    return this.byId.get(id ?? "");
  }

  /** The comments that an agent has not been sent yet. */
  comments(agent: string): Comment[] {
    return this.reviews.get(agent) ?? [];
  }

  putReview({ agent, comments }: Review): void {
    this.reviews.set(agent, comments);
    this.emit("review");
    this.emit("change");
  }

  /** A new subscription tells only of the reviews that have comments. */
  forgetReviews(): void {
    this.reviews.clear();
  }

  /** Takes a whole list. What differs from an earlier one is news; the first is not. */
  setAgents(agents: Agent[]): void {
    const earlier = this.byId;
    this.byId = new Map(agents.map((agent) => [agent.id, agent]));
    if (this.loaded) for (const agent of agents) this.emit("agent", agent, earlier.get(agent.id));
    this.loaded = true;
    this.emit("change");
  }

  putAgent(agent: Agent): void {
    const before = this.byId.get(agent.id);
    this.byId.set(agent.id, agent);
    this.emit("agent", agent, before);
    this.emit("change");
  }

  removeAgent(id: string): void {
    this.byId.delete(id);
    if (this.reviews.delete(id)) this.emit("review");
    for (const message of this.open.values()) if (message.agent === id) this.open.delete(message.id);
    this.emit("change");
  }

  putMessage(message: Message): void {
    for (const ids of this.overtaking) ids.add(message.id);
    this.keep(message);
    this.emit("change");
  }

  /** Replaces the open messages, except those whose notifications overtake the list. */
  async loadMessages(list: () => Promise<Message[]>): Promise<void> {
    const newer = new Set<string>();
    this.overtaking.add(newer);
    const listed = await list().finally(() => this.overtaking.delete(newer));
    const ids = new Set(listed.map((message) => message.id));
    for (const id of this.open.keys()) if (!ids.has(id) && !newer.has(id)) this.open.delete(id);
    for (const message of listed) if (!newer.has(message.id)) this.keep(message);
    this.emit("change");
  }

  putPlan(plan: Plan): void {
    if (plan.revision < (this.plansById.get(plan.id)?.revision ?? 0)) return;
    this.plansById.set(plan.id, plan);
    this.emit("change");
  }

  /** Revisions count only while one daemon runs. */
  forgetPlans(): void {
    this.plansById.clear();
  }

  clear(): void {
    this.forgetPlans();
    this.byId.clear();
    this.open.clear();
    this.loaded = false;
    this.emit("change");
  }

  private keep(message: Message): void {
    const before = this.open.get(message.id);
    if (isPending(message) || isTroubled(message)) this.open.set(message.id, message);
    else this.open.delete(message.id);
    if (before && isPending(before) && isTroubled(message)) this.emit("trouble", message);
  }
}
