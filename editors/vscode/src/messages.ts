import type { Client } from "./client";
import { canRetry, fate } from "./describe";
import type { Mode, Outbox } from "./outbox";
import { isTroubled, type Message, messageOf, reasonOf } from "./protocol";
import type { Target } from "./rows";
import { line } from "./text";
import { agentFor, ask, pickOne, tell } from "./ui";

/** The commands that write messages and amend those in a queue. */
export function messageCommands(client: Client, outbox: Outbox) {
  const typed = (mode: Mode) => async (target: Target) => {
    const agent = await outbox.recipient(target);
    if (!agent) return;
    const text = await ask(mode === "send" ? `Message to ${agent.name}` : `Add to ${agent.name}'s input box`);
    if (text?.trim()) await outbox.post({ agent: agent.id }, text, mode);
  };
  const on =
    (title: string, fits: (message: Message) => boolean, act: (id: string) => Promise<unknown>) =>
    async (target: Target) => {
      const { roster } = client;
      const items = roster.messages.filter(fits).map((message) => ({
        id: message.id,
        label: line(message.text, 80),
        detail: line(`For ${roster.agent(message.agent)?.name ?? message.agent}, ${fate(message)}`),
      }));
      const id = target.message ?? (await pickOne(target, title, items, "There is no message for that."))?.id;
      if (id) await act(id);
    };
  const isQueued = ({ status }: Message) => status === "queued";

  async function sendLater(target: Target): Promise<void> {
    const agent = await outbox.recipient(target);
    if (!agent) return;
    // An older daemon would send it at once.
    if (!(await client.connected()).daemon.capabilities["agent/send.at"])
      throw new Error("This daemon is too old to hold a message until a time. Run Restart Daemon.");
    const text = await ask(`Message to ${agent.name}, for later`);
    if (!text?.trim()) return;
    let value: string | undefined = agent.failure?.resetsAt ? "reset" : "+1h";
    let prompt = "15:30, +2h, 2026-12-31 09:00, or reset for when its limit ends";
    while ((value = (await ask("Send it when?", { value, prompt }))?.trim())) {
      try {
        outbox.report(await outbox.send(agent.id, text, value));
        return;
      } catch (error) {
        prompt = messageOf(error);
        if (["badTime", "noReset"].includes(reasonOf(error) ?? "")) continue;
        await outbox.compose({ agent: agent.id }, text);
        throw error;
      }
    }
    await outbox.compose({ agent: agent.id }, text);
  }

  async function retry(target: Target): Promise<void> {
    await client.connected();
    const agent = await agentFor(client.roster, target, "Retry whose turn?", canRetry, true);
    if (agent) outbox.report(await client.call("message/retry", { agent: agent.id }));
  }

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
    sendLater,
    retry,
    compose: ({ agent }: Target) => outbox.compose({ agent }),
    sendComposed: () => outbox.submit("send"),
    insertComposed: () => outbox.submit("insert"),
    cancelMessage: on(
      "Cancel which message?",
      () => true,
      (id) => client.call("message/cancel", { id }),
    ),
    retryMessage: on("Retry which message?", isTroubled, async (id) =>
      outbox.report(await client.call("message/retry", { id })),
    ),
    editMessage: on(
      "Edit which message?",
      (message) => isQueued(message) || message.status === "failed",
      (id) => outbox.edit(id),
    ),
    sendNow: on("Send which message now?", isQueued, sendNow),
  };
}
