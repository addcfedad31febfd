// From a first task to a landed branch, with the real Claude Code and no terminal.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Comment } from "../../../src/protocol";
import { type Editor, push } from "../editor";
import { eventually, type Sandbox } from "../sandbox";

const original = `package shop

// Total adds the tax to a price in cents.
func Total(cents int, rate float64) int {
	return cents + int(float64(cents)*rate)
}
`;
const rounded = "\ttax := float64(cents) * rate\n\treturn cents + int(math.Round(tax))";
const reply = `The tax is now **rounded** instead of cut off, in pay.go:5:

\`\`\`go
${rounded.replaceAll("\t", "")}
\`\`\`

- \`Total(999, 0.19)\` gives 1189, where it gave 1188.
- I have not added a test.`;

/** `step` is called whenever the window shows the outcome of one. */
export async function reviewLoop(box: Sandbox, editor: Editor, step: (name: string) => Promise<void>): Promise<void> {
  const checked = join(box.at.root, randomUUID().slice(0, 8));
  box.write("pay.go", original);
  box.write(".agentd.toml", `check = "grep -c Round pay.go; until [ -e ${checked} ]; do sleep 0.1; done"\n`);
  await box.commit("pay.go", ".agentd.toml");
  const path = join(`${box.at.work}.worktrees`, "round-tax", "pay.go");
  const edit = { do: "edit", path, old: "\treturn cents + int(float64(cents)*rate)", text: rounded };
  await box.script("Round the tax", { do: "read", path }, edit, { do: "say", text: reply });
  const mend = { do: "shell", command: "sed -i.bak s/Round/RoundToEven/ pay.go && rm pay.go.bak" };
  await box.script("half to even", mend, { do: "say", text: "It now rounds half to even." });

  await editor.command("agentd: Start Agent");
  await editor.awaitTitle("Start an agent");
  await editor.input.fill("Round the tax");
  await editor.pick("Change the agent");
  await editor.pick("Claude Code", "Start which agent?");
  await editor.shows(editor.picker, "Start Claude Code in demo");
  await eventually(async () => assert.equal(await editor.input.inputValue(), "Round the tax"));
  await editor.page.keyboard.insertText(" to whole cents");
  await step("start");
  await editor.pick("Start in a worktree…");
  await editor.awaitTitle("Worktree: branch");
  assert.equal(await editor.input.inputValue(), "round-the-tax-to");
  await editor.input.fill("round tax");
  await editor.shows(editor.picker, "A branch name has no spaces");
  await editor.enter("Worktree: branch", "round-tax");
  await editor.shows(editor.dialog, "Check: grep -c Round");
  await editor.agree("Trust and Run");

  const page = editor.conversation;
  await editor.shows(page.locator("#pending"), "Do you want to make this edit");
  await editor.row(/^round-tax, waiting .*Round the tax to whole cents/).waitFor();
  await step("question");
  await editor.sayYes();
  await editor.shows(page.locator(".agent strong"), "rounded");
  await editor.shows(page.locator("pre .hljs-keyword"), "return");
  await editor.row(/^round-tax, idle · \+2 -1/).waitFor();
  await step("conversation");

  await push(page.getByRole("button", { name: "Review +2 -1 in 1 file" }));
  await editor.comment("tax := float64", "Name this exact.");
  await editor.comment("math.Round(tax)", "Round half to even.");
  const comments = await box.agentd<Comment[]>("review", "round-tax");
  assert.deepEqual(
    comments.map(({ path, line, code }) => [path, line, code.trim()]),
    rounded.split("\n").map((code, i) => ["pay.go", 5 + i, code.trim()]),
  );
  await editor.unfold(/^round-tax,/);
  await editor.row("2 comments, not sent yet").waitFor();
  await step("comments");
  await editor.titleButton("Send Review");

  await editor.shows(page.locator("#log"), /Name this exact[^]*It now rounds half to even/);
  await editor.click("To review, +1 -1 in 1 file", editor.tab("round-tax: to review"));
  await editor.shows(editor.diffSide("modified"), "math.RoundToEven(tax)");
  await editor.shows(editor.diffSide("original"), "math.Round(tax)");
  await editor.unfold("Turns");
  await editor.row(/^Turn 1, \+2 -1/).waitFor();
  await step("follow-up");

  await editor.titleButton("Undo Turn");
  await editor.shows(editor.dialog, /Undo turn 2 of round-tax[^]*pay.go \(\+1 -1\)/);
  assert.match(readFileSync(path, "utf8"), /RoundToEven/);
  await step("undo");
  // On a starved machine the checkpoint may come late, and the dialog then says so.
  await editor.agree(/^Undo( Anyway)?$/);
  await editor.row(/^Turn 2, undone/).waitFor();

  await editor.menu(editor.row(/^round-tax,/), "Land");
  await editor.shows(editor.dialog, "Land round-tax on main?");
  assert.equal(readFileSync(join(box.at.work, "pay.go"), "utf8"), original);
  await step("land");
  await editor.agree("Land");
  await editor.shows(editor.page.locator(".output-view"), /^1$/m);
  await step("check");
  box.write(checked);
  await editor.hears(/round-tax has landed on main/);
  assert.equal(readFileSync(join(box.at.work, "pay.go"), "utf8"), original.replace(edit.old, rounded));
  await eventually(() => assert.ok(!existsSync(path)));
}
