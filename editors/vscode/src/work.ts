import type { Client } from "./client";
import { needsYou, statusOf } from "./describe";
import { type Agent, type Diff, messageOf, type TurnSummary } from "./protocol";

/** An answer of the daemon, the reason why there is none, or undefined while it is on its way. */
export type Loaded<T> = T | string | undefined;

interface Entry {
  version: string;
  value?: unknown;
  isLoading: boolean;
  isUsed: boolean;
}

/** What the view shows beyond the roster. It is fetched when a row first needs it, and again when its agent has moved on. */
export class Work {
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly client: Client,
    private readonly changed: () => void,
  ) {
    client.on("link", () => this.refresh());
  }

  turns(agent: Agent): Loaded<TurnSummary[]> {
    const fetch = async () => (await this.client.call("agent/turns", { agent: agent.id })).turns;
    return this.load(`turns ${agent.id}`, progress(agent), fetch);
  }

  diff(agent: Agent, turn?: number): Loaded<Diff> {
    const fetch = () => this.client.call("agent/diff", { agent: agent.id, turn });
    return this.load(`diff ${agent.id} ${turn ?? ""}`, progress(agent), fetch);
  }

  /** The prompt of the turn that an agent works on, or has ended unseen. */
  task(agent: Agent): string | undefined {
    if (!agent.managed || !agent.turnNumber || !(needsYou(agent) || statusOf(agent) === "working")) return undefined;
    const key = `task ${agent.id} ${agent.turnNumber}`;
    const fetch = async () => {
      const { entries } = await this.client.call("agent/log", { agent: agent.id, turn: agent.turnNumber });
      return entries.find(({ role }) => role === "user");
    };
    // A turn may be known before its prompt is in the transcript.
    const known = this.entries.get(key);
    const version = typeof known?.value === "object" ? known.version : JSON.stringify(agent);
    const prompt = this.load(key, version, fetch);
    return typeof prompt === "object" ? prompt.text : undefined;
  }

  /** Fetches all of it again. */
  refresh(): void {
    for (const entry of this.entries.values()) entry.version = "";
    this.changed();
  }

  /** Forgets what no row has asked for since the last sweep. */
  sweep(): void {
    for (const [key, entry] of this.entries) {
      if (!entry.isUsed) this.entries.delete(key);
      entry.isUsed = false;
    }
  }

  private load<T>(key: string, version: string, fetch: () => Promise<T>): Loaded<T> {
    const entry = this.entries.get(key) ?? { version: "", isLoading: false, isUsed: true };
    this.entries.set(key, entry);
    entry.isUsed = true;
    if (entry.version !== version && !entry.isLoading) {
      Object.assign(entry, { version, isLoading: true });
      void fetch()
        .catch(messageOf)
        .then((value) => {
          Object.assign(entry, { value, isLoading: false });
          this.changed();
        });
    }
    return entry.value as Loaded<T>;
  }
}

function progress({ turnNumber, turn, changes }: Agent): string {
  return JSON.stringify([turnNumber, turn, changes]);
}
