import { spawn } from "node:child_process";
import { EventEmitter } from "node:events";
import { PassThrough } from "node:stream";
import { createMessageConnection, ErrorCodes, type MessageConnection, ResponseError } from "vscode-jsonrpc/node";
import { type Binary, environment, SetupError } from "./binary";
import {
  type Agent,
  type AgentEvent,
  type Call,
  type IndexProgress,
  type InitializeResult,
  type LandProgress,
  type Message,
  messageOf,
  type Plan,
  protocolVersion,
  reasonOf,
  type Review,
} from "./protocol";
import { Roster } from "./roster";

export type Link =
  | { state: "connecting" }
  | { state: "connected"; binary: Binary; daemon: InitializeResult }
  | { state: "failed"; problem: string; daemonBehind: boolean };

/** The first pause lets `agentd daemon restart` start its own daemon before ours does. */
const retryPausesMs = [500, 1000, 2000, 4000];

/** One run of `agentd serve --stdio`. */
class Pipe {
  readonly rpc: MessageConnection;
  /** Gives the reason once the process has ended. */
  readonly ended: Promise<string>;
  readonly close: () => void;

  constructor(binary: string) {
    const child = spawn(binary, ["serve", "--stdio"], { env: environment(), cwd: "/" });
    let complaint = "";
    child.stderr.on("data", (data: Buffer) => (complaint = (complaint + data.toString()).slice(-2000)));
    child.on("error", (error) => (complaint = error.message));
    // vscode-jsonrpc makes an unhandled rejection of a failed write. The process's end tells of it here.
    const requests = new PassThrough();
    requests.pipe(child.stdin).on("error", () => undefined);
    this.rpc = createMessageConnection(child.stdout, requests);
    this.ended = new Promise((resolve) => {
      child.on("close", () => {
        this.rpc.dispose();
        resolve(complaint.trim() || "the connection to the daemon ended");
      });
    });
    this.close = () => child.kill();
    this.rpc.listen();
  }

  readonly call: Call = async (method, params, cancel) => {
    try {
      return await (cancel ? this.rpc.sendRequest(method, params, cancel) : this.rpc.sendRequest(method, params));
    } catch (error) {
      if (error instanceof ResponseError && error.code !== ErrorCodes.PendingResponseRejected) throw error;
      // The connection is gone, and the process knows why.
      this.close();
      throw new Error(await this.ended, { cause: error });
    }
  };
}

interface Events {
  link: [Link];
  event: [AgentEvent];
  setupOutput: [text: string];
  landProgress: [LandProgress];
  indexProgress: [IndexProgress];
}

/** Keeps a connection to the daemon, and the roster in step with it. */
export class Client extends EventEmitter<Events> {
  readonly roster = new Roster();
  link: Link = { state: "connecting" };
  /** How far back observed sessions are listed, if not as config.toml says. */
  windowMinutes: number | undefined;

  /** Runs first on each new connection, before anything of it is shown. */
  onConnect: ((call: Call) => Promise<unknown>) | undefined;

  private pipe: Pipe | undefined;
  private retry: NodeJS.Timeout | undefined;
  private attempts = 0;

  constructor(
    private readonly findBinary: () => Promise<Binary>,
    private readonly log: (line: string) => void,
  ) {
    super();
    // Each request that waits for the connection listens.
    this.setMaxListeners(0);
    this.roster.setMaxListeners(0);
  }

  /** Connects afresh. */
  connect(): void {
    void this.attempt(0);
  }

  /** Waits out a reconnection. */
  async connected(): Promise<Link & { state: "connected" }> {
    while (this.link.state === "connecting") await EventEmitter.once(this, "link");
    if (this.link.state === "failed") throw new Error(this.link.problem);
    return this.link;
  }

  readonly call: Call = async (method, params, cancel) => {
    await this.connected();
    if (!this.pipe) throw new Error("The connection to the daemon is closed.");
    return this.pipe.call(method, params, cancel);
  };

  async setWindow(minutes: number): Promise<void> {
    this.windowMinutes = minutes;
    await this.subscribe(this.call);
  }

  dispose(): void {
    this.attempts++;
    clearTimeout(this.retry);
    this.pipe?.close();
    this.pipe = undefined;
  }

  private async attempt(failures: number): Promise<void> {
    this.dispose();
    const mine = this.attempts;
    const superseded = () => mine !== this.attempts;
    this.setLink({ state: "connecting" });
    try {
      const binary = await this.findBinary();
      if (superseded()) return;
      const pipe = (this.pipe = new Pipe(binary.path));
      const daemon = await pipe.call("initialize", { protocolVersion, clientName: "vscode" });
      await this.onConnect?.(pipe.call);
      this.listen(pipe);
      this.roster.forgetPlans();
      this.roster.forgetReviews();
      await this.subscribe(pipe.call);
      const { plans } = daemon.capabilities["plan/list"] ? await pipe.call("plan/list", {}) : { plans: [] };
      for (const plan of plans) this.roster.putPlan(plan);
      if (superseded()) return;
      this.log(`Connected through ${binary.path} (${binary.version}) to a daemon of version ${daemon.version}.`);
      this.setLink({ state: "connected", binary, daemon });
      const why = await pipe.ended;
      if (!superseded()) this.recover(new Error(why), 0);
    } catch (error) {
      if (!superseded()) this.recover(error, failures);
    }
  }

  private recover(error: unknown, failures: number): void {
    this.dispose();
    this.log(`Not connected: ${messageOf(error)}`);
    const reason = reasonOf(error);
    const pause = retryPausesMs[failures];
    if (pause !== undefined && !reason && !(error instanceof SetupError)) {
      this.setLink({ state: "connecting" });
      this.retry = setTimeout(() => void this.attempt(failures + 1), pause);
      return;
    }
    this.roster.clear();
    const problem = reason === "clientBehind" ? `Update this extension: ${messageOf(error)}` : messageOf(error);
    this.setLink({ state: "failed", problem, daemonBehind: reason === "daemonBehind" });
  }

  private setLink(link: Link): void {
    this.link = link;
    this.emit("link", link);
  }

  private listen({ rpc, call }: Pipe): void {
    let due: NodeJS.Timeout | undefined;
    const reload = () => {
      clearTimeout(due);
      due = setTimeout(() => void this.loadMessages(call).catch((error: unknown) => this.log(messageOf(error))), 50);
    };
    rpc.onNotification("agent/didChange", ({ agent }: { agent: Agent }) => {
      // A host that comes or comes back has messages that were never announced.
      if (agent.host && (this.roster.agent(agent.id)?.activity ?? "unknown") === "unknown") reload();
      this.roster.putAgent(agent);
    });
    rpc.onNotification("agent/event", (event: AgentEvent) => void this.emit("event", event));
    rpc.onNotification("plan/didChange", ({ plan }: { plan: Plan }) => this.roster.putPlan(plan));
    rpc.onNotification("agent/setupOutput", ({ text }: { text: string }) => void this.emit("setupOutput", text));
    rpc.onNotification("agent/landProgress", (progress: LandProgress) => void this.emit("landProgress", progress));
    rpc.onNotification("session/indexProgress", (progress: IndexProgress) => void this.emit("indexProgress", progress));
    rpc.onNotification("review/didChange", ({ review }: { review: Review }) => this.roster.putReview(review));
    rpc.onNotification("agent/didRemove", ({ id }: { id: string }) => this.roster.removeAgent(id));
    rpc.onNotification("message/didChange", ({ message }: { message: Message }) => this.roster.putMessage(message));
  }

  private async subscribe(call: Call): Promise<void> {
    const windowMinutes = this.windowMinutes;
    const span = windowMinutes === Infinity ? { all: true } : { windowMinutes };
    const { agents } = await call("agent/subscribe", { ...span, events: true, reviews: true });
    this.roster.setAgents(agents);
    await this.loadMessages(call);
  }

  private loadMessages(call: Call): Promise<void> {
    return this.roster.loadMessages(async () => (await call("message/list", { open: true })).messages);
  }
}
