// The conversation's page, the search that leads to it, and who is notified of what.

import assert from "node:assert/strict";
import { join } from "node:path";
import { push } from "../editor";
import { eventually } from "../sandbox";
import type { Stage } from "../stage";

export function conversing({ quick, scene }: Stage): void {
  quick(
    "a conversation is live, takes a reply, opens a file and keeps an agent's text as text",
    async (box, editor) => {
      box.write("named.txt", "one\ntwo\n");
      await editor.meet("talker");
      await editor.press(/^talker,/, "Show Conversation");
      const page = editor.conversation;
      const reply = page.getByRole("textbox", { name: "Reply" });
      await reply.fill("**bold** named.txt:2 [x](command:a) ![y](z) <img src=z>");
      await reply.press("Enter");
      await editor.shows(page.locator(".agent strong"), "bold");
      await editor.shows(page.locator(".agent"), "x [image: y] <img src=z>");
      assert.equal(await page.locator('#log :is(img, [href^="command"])').count(), 0);
      await eventually(async () => assert.equal(await reply.inputValue(), ""));
      await page.locator(".agent").getByRole("link", { name: "named.txt:2" }).press("Enter");
      await editor.tab("named.txt").waitFor();
      await editor.shows(editor.page.locator(".statusbar"), "Ln 2,");
    },
  );

  scene(
    "a notification has the reply's first line, and none is of a watched agent or another project",
    async (box, editor) => {
      box.write(join(box.at.home, "elsewhere/README"));
      await box.start("foreign", "practice", join(box.at.home, "elsewhere"));
      await editor.meet("watched", "typed", "plain");
      await editor.press(/^watched,/, "Show Conversation");
      await editor.shows(editor.conversation.locator("#summary"), "idle");
      await editor.click(/^typed,/, editor.terminal);
      for (const name of ["foreign", "watched", "typed", "plain"]) {
        await box.agentd("send", name, "--wait", "first words");
        await box.wait(name, "idle");
      }
      assert.doesNotMatch(
        await editor.hears(/plain has finished: You said: first words$/m),
        /(foreign|watched|typed) has/,
      );
      await editor.closeTerminals();
    },
  );

  scene("a search opens an old conversation at the hit, and resumes it", async (box, editor) => {
    const add = box.observe(box.at.work, new Date(Date.now() - 86_400_000));
    for (let turn = 1; turn <= 300; turn++) {
      add("prompt", `question ${turn}`);
      add("reply", turn === 40 ? "a rare zebra" : "nothing new");
      add("end", "completed");
    }
    await editor.command("agentd: Search Conversations");
    await editor.awaitTitle("Search conversations");
    await editor.input.fill("zebra rare");
    await editor.shows(editor.picker, "a rare zebra");
    await editor.photograph("search");
    await editor.pick("a rare zebra");
    const page = editor.conversation;
    await editor.shows(page.locator(".focus"), "a rare zebra");
    await push(page.getByRole("button", { name: "Show earlier" }));
    await editor.shows(page.locator("#log"), /question 39$/m);
    await editor.command("View: Close All Editors");

    await box.start("former", "claude");
    await box.agentd("send", "former", "--wait", "an odd giraffe");
    await box.wait("former", "idle");
    await box.agentd("rm", "former");
    await editor.command("agentd: Search Conversations");
    await editor.awaitTitle("Search conversations");
    await editor.input.fill("giraffe");
    await editor.pick("Reply to: an odd giraffe");
    await editor.insistOn(page.getByRole("button", { name: "Resume" }));
    await editor.shows(editor.conversation.locator("#summary"), "idle");
  });

  scene(
    "a reload keeps terminals and drafts with their recipients, and leaves no attach behind",
    async (box, editor) => {
      await editor.meet("panel", "tab");
      await editor.click(/^panel,/, editor.terminal);
      await editor.menu(editor.row(/^tab,/), "Open Terminal as an Editor Tab");
      await editor.shows(editor.document, "Practice agent");
      await editor.menu(editor.row(/^tab,/), "Compose Message");
      await editor.shows(editor.document, "Send to tab");
      await editor.type("composed words");
      await editor.press(/^panel,/, "Show Conversation");
      await editor.conversation.getByRole("textbox").fill("half a reply");
      const attached = async () => (await box.attached()).length;
      await eventually(async () => assert.equal(await attached(), 2));

      await editor.reload("composed words");
      await eventually(async () =>
        assert.equal(await editor.conversation.getByRole("textbox").inputValue(), "half a reply"),
      );
      await editor.shows(editor.page.locator(".part.panel"), "Practice agent");
      await editor.tab("composed words").click();
      await editor.shows(editor.document, "Send to tab");
      await editor.click(/^tab,/, editor.document.locator(".xterm"));
      await editor.click(/^panel,/, editor.page.locator(".part.panel .xterm.focus"));
      await eventually(async () => assert.equal(await attached(), 2));
      await editor.command("Terminal: Kill All Terminals");
      await eventually(async () => assert.equal(await attached(), 0));
    },
  );

  scene(
    "a terminal's tab takes its agent's new name, also one given while the window was closed",
    async (box, editor) => {
      await editor.meet("first");
      await editor.menu(editor.row(/^first,/), "Open Terminal as an Editor Tab");
      await editor.shows(editor.document, "Practice agent");
      await box.agentd("rename", "first", "second");
      await editor.tab("second").waitFor();
      await editor.reload();
      await editor.tab("second").waitFor();
      await editor.page.route(
        "**/*",
        async (route) => {
          await box.agentd("rename", "second", "third");
          await route.continue();
        },
        { times: 1 },
      );
      await editor.reload();
      await editor.tab("third").waitFor();
      await editor.command("Terminal: Kill All Terminals");
      await editor.tab("third").waitFor({ state: "detached" });
    },
  );
}
