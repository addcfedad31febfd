import type { Client } from "./client";
import type { Mode, Outbox } from "./outbox";
import { messageOf, reasonOf } from "./protocol";
import type { Target } from "./rows";
import { ask, rowChanged, tell } from "./ui";

/** The commands that write messages and amend those in a queue. */
export function messageCommands(client: Client, outbox: Outbox) {
  const typed = (mode: Mode) => async (target: Target) => {
    const agent = await outbox.recipient(target);
    if (!agent) return;
    const text = await ask(mode === "send" ? `Message to ${agent.name}` : `Add to ${agent.name}'s input box`);
    if (text?.trim()) await outbox.post({ agent: agent.id }, text, mode);
  };
  const on = (act: (id: string) => Promise<unknown>) => (target: Target) => act(target.message ?? rowChanged());

  async function sendNow(id: string): Promise<void> {
    const amend = async (when: "now" | "interrupt") => outbox.report(await client.call("message/edit", { id, when }));
    try {
      await amend("now");
    } catch (error) {
      if (reasonOf(error) !== "notInTurn") throw error;
      tell("Warning", messageOf(error), { title: "Interrupt and Send", run: () => amend("interrupt"), acts: true });
    }
  }

  return {
    send: typed("send"),
    insert: typed("insert"),
    compose: ({ agent }: Target) => outbox.compose({ agent }),
    sendComposed: () => outbox.submit("send"),
    insertComposed: () => outbox.submit("insert"),
    cancelMessage: on((id) => client.call("message/cancel", { id })),
    retryMessage: on(async (id) => outbox.report(await client.call("message/retry", { id }))),
    editMessage: on((id) => outbox.edit(id)),
    sendNow: on(sendNow),
  };
}
