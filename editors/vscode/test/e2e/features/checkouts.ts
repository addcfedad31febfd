// What is sent to an agent, and what its terminal links to, is its own copy of a file.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Editor } from "../editor";
import { eventually, type Sandbox } from "../sandbox";
import type { Stage } from "../stage";

const unplaced = "(as my editor has it; the file may differ for you)";

/** Runs a command that sends something to the agent called side, and gives what went in. */
async function sent(box: Sandbox, editor: Editor, what: "Selection" | "File"): Promise<string> {
  const before = (await box.delivered("side")).length;
  await editor.command(`agentd: Send ${what} to Agent`);
  await editor.enter(`Send the ${what.toLowerCase()} to side`, "");
  return eventually(async () => (await box.delivered("side"))[before] ?? assert.fail("nothing went in"));
}

export function checkouts({ scene }: Stage): void {
  scene(
    "an agent in a worktree is told of its own copy, and of lines only where that has them",
    async (box, editor) => {
      const tree = join(box.at.home, "tree");
      box.write("lib/shared.txt", "alpha\nbeta\n");
      await box.commit("lib");
      await box.exec("git", "worktree", "add", "-b", "side", tree);
      await box.start("side", "practice", tree);
      await editor.row(/^side, idle/).waitFor();
      await editor.openFile("lib/shared.txt");
      const quoted = (where: string, text: string) => `In lib/shared.txt${where}\n\`\`\`plaintext\n${text}\n\`\`\``;

      assert.equal(await sent(box, editor, "Selection"), quoted(":1", "alpha"));
      assert.equal(await sent(box, editor, "File"), "See lib/shared.txt");
      box.write(join(tree, "lib/shared.txt"), "the agent's line\nalpha\nbeta\n");
      assert.equal(await sent(box, editor, "Selection"), quoted(` ${unplaced}`, "alpha"));

      await editor.page.keyboard.type("unsaved ");
      await editor.shows(editor.document, "unsaved alpha");
      assert.equal(await sent(box, editor, "File"), quoted(` ${unplaced}`, "unsaved alpha\nbeta"));
      await editor.command("View: Revert and Close Editor");

      await box.send("side", "lib/shared.txt:2");
      await editor.click(/^side,/, editor.terminal);
      await editor.followLink("You said: lib/shared.txt:2", "shared", editor.tab("shared.txt"));
      await editor.shows(editor.document, "the agent's line");
      await editor.shows(editor.page.locator(".statusbar"), "Ln 2,");
    },
  );

  scene("a problem in an unsaved buffer cites no line", async (box, editor) => {
    box.write("saved.json", "{}\n");
    await editor.openFile("saved.json");
    await editor.type('"a" 2');
    await editor.document.locator(".squiggly-error").first().waitFor({ state: "attached" });
    await editor.page.keyboard.press("F8");
    // The fix is offered although its agents come after the problem.
    await editor.meet("side", "other");
    await editor.quickFix("Ask an agent to fix this");
    await editor.pick("side", "To which agent?");
    await eventually(async () => assert.ok((await box.delivered("side"))[0]?.includes(`In saved.json ${unplaced}`)));
  });
}
