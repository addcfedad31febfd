// agentd's protocol: the generated types, and the helpers that go with them. See docs/protocol.md.

import type { CancellationToken } from "vscode-jsonrpc";
import type { Message, Requests } from "./wire";

export * from "./wire";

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
