// Measures how large diffs and conversations open. docs/performance.md has the method and the figures.

import { join } from "node:path";
import type { Locator } from "playwright-core";
import { Editor, settle } from "./editor";
import { report } from "./report";
import type { Sandbox } from "./sandbox";

const samples = 5;

/** Makes something new to open, since VS Code keeps what it has shown. It gives the button, and what that will show. */
type Round = (round: number) => Promise<[button: Locator, shown: Locator]>;

/** Times from a click to what it shows, and the longest time for which the window drew nothing meanwhile. */
async function time(editor: Editor, what: string, prepare: Round, rounds = samples): Promise<void> {
  const [times, stalls] = [[] as number[], [] as number[]];
  for (let round = 1; round <= rounds; round++) {
    const [button, shown] = await prepare(round);
    await button.waitFor({ state: "attached" });
    await settle();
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
  const small = (added: string) => box.write("small.txt", added + lines(10));
  for (const write of [small, many, large]) write("");
  await box.commit(".");
  await Promise.all([
    editor.open({ trusted: true, settings: { "agentd.notify.finished": false } }),
    box.start("writer"),
  ]);

  const button = (row: string | RegExp, name: string) =>
    editor.row(row).getByRole("button", { name, includeHidden: true });
  const diff =
    (write: (added: string) => unknown): Round =>
    async (round) => {
      await box.agentd("review", "writer", "--accept");
      await editor.row(/^writer,.* \+\d/).waitFor({ state: "detached" });
      await box.turn("writer", () => write(`round ${round}\n`));
      const shown = editor.diffSide("modified").locator(".view-line", { hasText: `round ${round}` });
      return [button(/^writer, done · \+/, "Review Changes"), shown.first()];
    };
  const conversation: Round = (round) => {
    const folder = join(box.at.home, `talk${round}`);
    const add = box.observe(folder);
    for (let turn = 1; turn <= 2000; turn++) {
      add("prompt", `Question ${turn}`);
      add("reply", `Reply ${turn} has **bold** text and code:\n\n\`\`\`go\n${"x := f(1) // why\n".repeat(10)}\`\`\``);
      add("end", "completed");
    }
    const shown = editor.conversation.locator(".agent", { hasText: "Reply 2000" });
    return Promise.resolve([button(new RegExp(`^talk${round}-`), "Show Conversation"), shown]);
  };
  // With its first diff, a window loads the diff editor and its worker.
  await time(editor, "The window's first diff, of one small file", diff(small), 1);
  await time(editor, "A diff of 1,000 files", diff(many));
  await time(editor, "A diff of a 10 MB file", diff(large));
  await time(editor, "A conversation of 2,000 turns", conversation);
}

void Editor.during(measure);
