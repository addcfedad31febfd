import assert from "node:assert/strict";
import type { Stage } from "../stage";

export function resuming({ scene }: Stage): void {
  scene("a session that may be open elsewhere is resumed only when the person insists", async (box, editor) => {
    await box.start("first", "pi");
    await box.send("first", "hello");
    await box.wait("first", "idle");
    await box.agentd("stop", "first");
    // Pi does not show which session it has picked.
    await box.start("other", "pi", box.at.work, "--continue");
    await editor.press(/^first, exited/, "Resume Agent");
    await editor.notification("may be open in Pi");
    assert.equal((await box.get("first")).process, "exited");
    await editor.respond("may be open in Pi", "Resume Anyway");
    await editor.shows(editor.terminal, "Reply to: hello");
  });
}
