import type { Client } from "./client";
import { type Call, type Message, reasonOf } from "./protocol";

/** Keeps queued messages from going in while they are being edited. */
export class Holds {
  private readonly held = new Set<string>();

  /** `lost` hears of a message that could not be held again after a gap. */
  constructor(
    private readonly client: Client,
    private readonly lost: (id: string, error: unknown) => void,
  ) {
    // A hold ends with its connection.
    client.onConnect = (call) => Promise.all([...this.held].map((id) => this.retake(id, call)));
  }

  /** Gives the message with its whole text, or refuses with `tooLate`. A failed message needs no hold. */
  async take(id: string): Promise<Message> {
    const message = await this.request(id, this.client.call);
    this.held.add(id);
    return message;
  }

  private async request(id: string, call: Call): Promise<Message> {
    try {
      return await call("message/hold", { id });
    } catch (error) {
      const reason = reasonOf(error);
      if (reason !== "tooLate" && reason !== "unknownMethod") throw error;
      const message = await call("message/get", { id });
      if (message.status === "queued" || (message.status === "failed" && !message.dismissed)) return message;
      throw error;
    }
  }

  /** Holds a message whose editor was open before this window loaded. */
  restore(id: string): void {
    if (this.held.has(id)) return;
    this.held.add(id);
    void this.retake(id, this.client.call);
  }

  release(id: string): void {
    // If this fails, the connection or the message is gone, and the hold with it.
    if (this.held.delete(id)) this.client.call("message/release", { id }).catch(() => undefined);
  }

  private async retake(id: string, call: Call): Promise<void> {
    await this.request(id, call).catch((error: unknown) => {
      // Without a reason it is the connection that failed, and the next one tries again.
      if (reasonOf(error) && this.held.delete(id)) this.lost(id, error);
    });
  }
}
