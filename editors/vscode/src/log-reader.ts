import { CancellationTokenSource } from "vscode-jsonrpc";
import type { Entries } from "./page-messages";
import { type Call, type LogPage, type LogParams, messageOf } from "./protocol";

export interface Reading {
  page(where: Entries["where"], page: LogPage, ends: Pick<Entries, "hasEarlier" | "hasLater">): void;
  /** Hears why the conversation cannot be read, and undefined once it can be again. */
  problem(text: string | undefined): void;
}

/** Reads a conversation page by page, and follows it from when its end has been reached. */
export class LogReader {
  private before: string | undefined;
  /** The request that gives what comes next. */
  private next: LogParams;
  private hasLater = false;
  private running: CancellationTokenSource | undefined;

  constructor(
    private readonly call: Call,
    private readonly agent: string,
    private readonly reading: Reading,
  ) {
    this.next = { agent };
  }

  /** Starts afresh, at the turn of that time or else at the end. */
  open(at?: string): void {
    this.stop();
    this.next = { agent: this.agent, at };
    this.later();
  }

  /** Reads on after a failure. */
  retry(): void {
    if (!this.hasLater) this.later();
  }

  later(): void {
    if (!this.running) void this.read((this.running = new CancellationTokenSource()));
  }

  async earlier(): Promise<void> {
    const { agent, before } = this;
    if (!before) return;
    const page = await this.call("agent/log", { agent, before });
    if (before !== this.before) return;
    if (page.reset) {
      this.open();
      return;
    }
    this.before = page.before;
    this.show("before", page);
  }

  stop(): void {
    this.running?.cancel();
    this.running = undefined;
    this.hasLater = false;
  }

  private async read(mine: CancellationTokenSource): Promise<void> {
    try {
      do {
        const page = await this.call("agent/log", this.next, mine.token);
        if (this.running !== mine) return;
        const isFresh = !this.next.after || page.reset;
        if (isFresh) this.before = page.before;
        // A burst that is larger than a page is still followed.
        this.hasLater = page.more && (!!isFresh || !this.next.wait);
        this.next = { agent: this.agent, after: page.after, wait: !this.hasLater };
        this.reading.problem(undefined);
        this.show(isFresh ? "instead" : "after", page);
      } while (!this.hasLater);
    } catch (error) {
      if (this.running === mine) this.reading.problem(messageOf(error));
    } finally {
      if (this.running === mine) this.running = undefined;
    }
  }

  private show(where: Entries["where"], page: LogPage): void {
    this.reading.page(where, page, { hasEarlier: !!this.before, hasLater: this.hasLater });
  }
}
