// A queued message waits while it is being edited, and an edit never becomes a second message.

import assert from "node:assert/strict";
import type { Editor } from "../editor";
import { eventually, type Sandbox } from "../sandbox";
import type { Stage } from "../stage";

/** Queues a message behind a turn that ends once a file has the agent's name, and opens it for editing. */
async function openEdit(box: Sandbox, editor: Editor, name: string, text: string): Promise<void> {
  await box.start(name);
  await box.agentd("send", name, `hold ${name}`, "--wait");
  await box.send(name, text);
  await editor.press("held until the turn ends", "Edit Message");
}

async function endTurn(box: Sandbox, name: string): Promise<void> {
  box.write(name);
  await eventually(async () => assert.equal((await box.get(name)).turn, "completed"));
}

const fates = (box: Sandbox, name: string, ...expected: string[]) =>
  eventually(async () => {
    const messages = (await box.messages(name)).slice(1);
    assert.deepEqual(
      messages.map(({ text, status, heldBy }) => `${text}: ${heldBy ?? status}`),
      expected,
    );
  });

export function editing({ scene }: Stage): void {
  scene("a message waits for its input box, and goes in as it was when that is closed", async (box, editor) => {
    await openEdit(box, editor, "brief", "as it was");
    await editor.awaitTitle("Edit the message");
    await endTurn(box, "brief");
    await editor.row("as it was, held while it is being edited").waitFor();
    await editor.input.press("Escape");
    await fates(box, "brief", "as it was: delivered");
  });

  scene("closing the editor of a message lets it go in", async (box, editor) => {
    await openEdit(box, editor, "closed", "two\nlines");
    await editor.shows(editor.document, "Send to closed");
    await endTurn(box, "closed");
    await fates(box, "closed", "two\nlines: editing");
    await editor.command("View: Revert and Close Editor");
    await fates(box, "closed", "two\nlines: delivered");
  });

  scene("an edit holds its message again after a daemon restart and a reload, and replaces it", async (box, editor) => {
    await openEdit(box, editor, "kept", "two\nlines");
    await editor.shows(editor.document, "Send to kept");
    await editor.type("only ");
    await box.agentd("daemon", "restart");
    // Behind another tab, which VS Code may not load until it is shown.
    box.write("front.txt");
    await editor.openFile("front.txt");
    await editor.reload("only two");
    // The extension takes its holds before it shows any row.
    await editor.row(/^two.*lines, held/).waitFor();
    await endTurn(box, "kept");
    await fates(box, "kept", "two\nlines: editing");
    await editor.tab("only two").click();
    await editor.shows(editor.document, "Send to kept");
    await editor.titleButton("Send Composed Message");
    await fates(box, "kept", "only two\nlines: delivered");
  });

  scene("an edit that is too late says so each time, keeps its text and queues nothing", async (box, editor) => {
    await openEdit(box, editor, "late", "two\nlines");
    await editor.shows(editor.document, "Send to late");
    await editor.type("only ");
    // While the extension has no binary it has no connection, and so no hold.
    editor.configure("Machine", { "agentd.path": "/nowhere/agentd" });
    await editor.shows(editor.status, "not connected");
    await endTurn(box, "late");
    await fates(box, "late", "two\nlines: delivered");
    editor.configure("Machine", {});
    for (let tries = 0; tries < 3; tries++) {
      if (tries > 0) await editor.titleButton("Send Composed Message");
      await editor.hears(/Your edit cannot be made.*too late/);
    }
    await fates(box, "late", "two\nlines: delivered");
    await editor.shows(editor.document, "only two");
  });
}
