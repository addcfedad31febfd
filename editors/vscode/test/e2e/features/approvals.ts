// What is approved is what was shown, and no button allows more than it says.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually } from "../sandbox";
import type { Stage } from "../stage";

export function approvals({ quick }: Stage): void {
  quick(
    "a command that names a file being edited is no edit, and the edit shows its words beside its diff",
    async (box, editor) => {
      const path = box.write("main.go", "package old\n");
      const command = { do: "approve", command: "cp main.go copy.go" };
      const edit = { do: "edit", path, old: "package old", text: "package main" };
      await box.script("rename", { do: "read", path }, { do: "together", steps: [command, edit] });
      await box.start("claude", "claude");
      await box.send("claude", "rename");
      await editor.click(/^cp main.go copy.go/, editor.tab("claude asks"));
      await editor.shows(editor.document, "cp main.go copy.go");
      assert.equal(await editor.page.getByRole("button", { name: "Accept Edit" }).count(), 0);
      assert.doesNotMatch((await editor.rowNames()).join("|"), /review the change/);
      await box.agentd("answer", "claude", "1");

      await editor.click("main.go, review the change", editor.tab("claude's edit"));
      await editor.shows(editor.document, /Do you want to make this edit to main.go\?[^]*1\. Yes/);
      await editor.shows(editor.page.locator(".monaco-diff-editor"), "package main");
      await editor.photograph("diff");
      await editor.titleButton("Accept Edit");
      await eventually(() => assert.equal(readFileSync(path, "utf8"), "package main\n"));
    },
  );

  quick("neither Accept nor a notification takes the yes that changes Claude Code's mode", async (box, editor) => {
    await box.script("propose", { do: "stall", gate: "planned" }, { do: "tool", tool: "ExitPlanMode", input: {} });
    await box.start("claude", "claude", box.at.work, "--permission-mode", "plan");
    await box.send("claude", "propose");
    // Claude Code shows the file that it has told the model to write.
    const named = () =>
      box.exec("grep", "-rhoE", `${box.at.home}/.claude/plans/[a-z0-9-]+.md`, `${box.at.home}/.claude/projects`);
    box.write((await eventually(named)).split("\n")[0] ?? "", "Add a parser\n");
    await box.release("planned");
    const { question } = await box.wait("claude", "waiting");
    assert.equal(question?.options[0]?.grants, "mode");
    const buttons = await (await editor.notification("claude asks")).getByRole("button").allInnerTexts();
    await editor.clearNotifications();
    await editor.click("Add a parser", editor.tab("claude asks"));
    await editor.key("F9");
    await editor.row(/^claude, done/).waitFor();
    assert.doesNotMatch(await box.exec(box.at.agentd, "peek", "claude"), /auto mode on|accept edits on/);
    assert.ok(buttons.includes("Yes, manually approve edits"), buttons.join());
  });
}
