// What stops an agent and what takes its work on: limits, messages for later, handoffs and helpers.

import assert from "node:assert/strict";
import { settle } from "../editor";
import { eventually } from "../sandbox";
import type { Stage } from "../stage";

export function limits({ scene }: Stage): void {
  scene(
    "a limited agent takes a message for later and is handed over, and a failed turn is retried",
    async (box, editor) => {
      await editor.meet("spent", "shaky");
      await box.send("shaky", "fail");
      await editor.respond("shaky failed", "Retry");
      await eventually(async () => assert.deepEqual(await box.delivered("shaky"), ["fail", "fail"]));
      await editor.clearNotifications();

      await box.send("shaky", "limit 2s");
      await editor.shows(await editor.notification(/shaky.* has reset/), "Retry");
      await editor.row("shaky, failed (limit has reset)").waitFor();
      await editor.clearNotifications();

      await box.send("spent", "limit 1h");
      await editor.row(/^spent, limited until .*\d\d:\d\d/).waitFor();
      await editor.shows(editor.status, "1 limited");
      await editor.menu(editor.row(/^spent,/), "Send Message Later");
      await editor.enter("Message to spent, for later", "go on");
      await editor.awaitTitle("Send it when?");
      assert.equal(await editor.input.inputValue(), "reset");
      await editor.input.press("Enter");
      await editor.row("go on, held until the limit resets").waitFor();
      await editor.menu(editor.row(/^spent,/), "Send Message Later");
      await editor.enter("Message to spent, for later", "good night");
      await editor.enter("Send it when?", "teatime");
      await editor.shows(editor.picker.locator(".quick-input-message"), "teatime");
      await editor.enter("Send it when?", "+2h");
      await editor.row(/^good night, held until .*\d\d:\d\d/).waitFor();
      await editor.photograph("limited");

      await editor.respond("spent has hit a limit", "Hand Over");
      await editor.pick("trainee", "Hand spent's work over to which agent?");
      await editor.shows(editor.dialog, /spent is stopped[^]*queued messages/);
      await editor.agree("Hand Over");
      await editor.row(/^spent, exited.*handed to \w/).waitFor();
      await editor.row("took over from spent").waitFor();
      const { handedTo = "" } = await box.get("spent");
      await eventually(async () => assert.ok((await box.delivered(handedTo)).includes("go on")));
      await editor.press(/^good night, held until/, "Send Now");
      await eventually(async () => assert.equal((await box.delivered(handedTo)).at(-1), "good night"));
    },
  );

  scene("Claude Code is let start a helper, whose row names it, and both are stopped at once", async (box, editor) => {
    const input = { kind: "trainee", name: "aide", prompt: "hello" };
    await box.script(
      "Get help",
      { do: "mcp", text: "agentd", tool: "start_agent", input },
      { do: "say", text: "Done." },
    );
    await editor.command("agentd: Start Agent");
    await editor.awaitTitle("Start an agent");
    await editor.input.fill("Get help");
    await editor.pick("Change the agent");
    await editor.pick("Claude Code", "Start which agent?");
    await editor.pick("Let it start other agents", "Start an agent");
    await editor.shows(editor.picker, "may start other agents");
    await editor.photograph("delegate");
    await editor.pick("Start Claude Code in demo");
    // A prompt that goes in before the CLI has connected to the server gets no tools.
    await eventually(async () => {
      const { ready, turn, question } = await box.get("claude");
      if (ready && turn === "completed") await box.agentd("send", "claude", "--wait", "Get help now");
      assert.ok(question);
    });
    await editor.sayYes();
    await editor.row(/^aide, .*helps claude/).waitFor();
    await editor.shows(editor.conversation.locator("#log"), "Done.");
    await settle();
    await editor.menu(editor.row(/^claude,/), "Stop Agent");
    await editor.shows(editor.dialog, /Stop claude and its 1 helper\?\s+aide/);
    await editor.agree("Stop All");
    for (const name of ["claude", "aide"]) await editor.row(new RegExp(`^${name}, exited`)).waitFor();
  });
}
