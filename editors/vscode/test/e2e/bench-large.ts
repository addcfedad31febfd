// Measures how large diffs and conversations open. docs/performance.md has the method and the figures.

import type { Locator } from "playwright-core";
import { Editor } from "./editor";
import { report } from "./report";
import type { Sandbox } from "./sandbox";

const samples = 5;

/** Times from a click to what it shows, and the longest time for which the window drew nothing meanwhile. */
async function time(editor: Editor, what: string, control: () => Promise<Locator>, shown: Locator): Promise<void> {
  const [times, stalls] = [[] as number[], [] as number[]];
  for (let i = 0; i < samples; i++) {
    const button = await control();
    const watch = await editor.page.evaluateHandle(() => {
      const seen = { longest: 0, isOver: false };
      const frame = (last: number) => (now: number) => {
        seen.longest = Math.max(seen.longest, now - last);
        if (!seen.isOver) requestAnimationFrame(frame(now));
      };
      requestAnimationFrame(frame(performance.now()));
      return seen;
    });
    const began = Date.now();
    await button.dispatchEvent("click", { detail: 1 });
    // Playwright's own waiting would look only every 500 ms.
    while (!(await shown.isVisible().catch(() => false))) {
      if (Date.now() - began > 60_000) throw new Error(`${what} did not open`);
      await editor.page.waitForTimeout(20);
    }
    times.push(Date.now() - began);
    stalls.push(await watch.evaluate((seen) => Object.assign(seen, { isOver: true }).longest));
    await editor.command("View: Close All Editors");
    await editor.tab("").first().waitFor({ state: "detached" });
  }
  report(what, times);
  report("  longest frame", stalls);
}

async function measure(box: Sandbox, editor: Editor): Promise<void> {
  const lines = (n: number) => Array.from({ length: n }, (_, i) => `line ${i} `.padEnd(49, "x") + "\n").join("");
  const many = (first: string) =>
    Array.from({ length: 1000 }, (_, i) => box.write(`many/${i}.txt`, first + lines(100)));
  // One line in a thousand changes.
  const large = (added: string) => box.write("large.txt", lines(210_000).replace(/^line (0|\d+000) /gm, `${added}$&`));
  many("");
  large("");
  await box.commit(".");
  await Promise.all([
    editor.open({ trusted: true, settings: { "agentd.notify.finished": false } }),
    box.start("many"),
    box.start("large"),
  ]);
  await box.turn("many", () => many("a new line\n"));
  await box.turn("large", () => large("a new line\n"));
  const add = box.observe(box.at.work);
  for (let turn = 1; turn <= 2000; turn++) {
    add("prompt", `Question ${turn}`);
    add("reply", `Reply ${turn} has **bold** text and code:\n\n\`\`\`go\n${"x := f(1) // why\n".repeat(10)}\`\`\``);
    add("end", "completed");
  }

  const button = (row: RegExp, name: string) => async () => {
    const found = editor.row(row).getByRole("button", { name, includeHidden: true });
    await found.waitFor({ state: "attached" });
    return found;
  };
  const newLine = editor.diffSide("modified").locator(".view-line", { hasText: "a new line" }).first();
  await time(editor, "A diff of 1,000 files", button(/^many,/, "Review Changes"), newLine);
  await time(editor, "A diff of a 10 MB file", button(/^large,/, "Review Changes"), newLine);
  const lastReply = editor.conversation.locator(".agent", { hasText: "Reply 2000" });
  await time(editor, "A conversation of 2,000 turns", button(/observed/, "Show Conversation"), lastReply);
}

void Editor.during(measure);
