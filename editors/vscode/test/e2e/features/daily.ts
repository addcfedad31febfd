// The main job, from the view and the palette, and what makes it quick.

import assert from "node:assert/strict";
import { push, settle } from "../editor";
import { eventually } from "../sandbox";
import type { Stage } from "../stage";

export function daily({ quick, scene }: Stage): void {
  quick("messages wait for a turn's end, and one is cancelled meanwhile", async (box, editor) => {
    await editor.meet("busy");
    await box.turn("busy", async () => {
      await editor.row(/^busy, (working|thinking) <?\d+m · .*hold/).waitFor();
      for (const text of ["unwanted", "wanted"]) {
        await editor.press(/^busy,/, "Send Message");
        await editor.enter("Message to busy", text);
        await editor.row(new RegExp(`^${text}, held until the turn ends`)).waitFor();
      }
      await editor.command("agentd: Cancel Message");
      await editor.answer("unwanted", "Cancel which message?");
      await editor.row("unwanted").waitFor({ state: "detached" });
    });
    await editor.click(/^busy,/, editor.terminal);
    await editor.shows(editor.terminal, "You said: wanted");
    assert.deepEqual((await box.delivered("busy")).slice(1), ["wanted"]);
  });

  scene("text typed into a question's picker is the answer, where one is allowed", async (box, editor) => {
    await editor.meet("asker");
    await box.send("asker", "choose");
    await editor.press("Which language?", "Answer Question");
    await editor.awaitTitle("asker: Which language?");
    await editor.input.fill("Go, but an old one");
    await editor.answer("Answer: Go, but an old one", "asker: Which language?");
    await eventually(async () =>
      assert.match(await box.exec(box.at.agentd, "peek", "asker"), /answered: .*Go, but an old one/),
    );
  });

  scene("a refusal that invites a reason asks for it, and Codex gets it", async (box, editor) => {
    await box.start("codex", "codex");
    await box.send("codex", "[[approve touch refused.txt]]");
    await editor.row(/^No, and tell/).waitFor();
    await settle();
    await editor.click(/^No, and tell/, editor.picker.locator(".quick-input-message", { hasText: "No, and tell" }));
    await editor.enter("codex:", "use the other name");
    await eventually(async () => assert.equal((await box.delivered("codex")).at(-1), "use the other name"));
  });

  scene("composing completes a file, and all of a file's problems", async (box, editor) => {
    box.write("deep/mentioned.txt");
    box.write("faulty.json", '{\n  "a" 1,\n  "b" 2\n}\n');
    await editor.meet("reader");
    await editor.openFile("faulty.json");
    await editor.shows(editor.tab("faulty.json"), "faulty.json");
    await eventually(async () => assert.equal(await editor.document.locator(".squiggly-error").count(), 2));
    await editor.menu(editor.row(/^reader,/), "Compose Message");
    await editor.shows(editor.document, "Send to reader");
    await editor.type("Look at ");
    for (const [typed, offered] of [
      ["@menti", "@deep/mentioned.txt"],
      ["@probl", "@problems:faulty.json"],
    ] as const) {
      await editor.page.keyboard.type(typed);
      await editor.page.locator(".suggest-widget .focused", { hasText: offered }).waitFor();
      await editor.page.keyboard.press("Tab");
    }
    await editor.shows(editor.document, "faulty.json:3");
    await editor.titleButton("Send Composed Message");
    const sent = /^Look at @deep\/mentioned.txt Fix this problem[^]*faulty.json:2[^]*faulty.json:3/;
    await eventually(async () => assert.match((await box.delivered("reader"))[0] ?? "", sent));
  });

  scene("all of a file's problems are sent at once", async (box, editor) => {
    box.write("broken.json", '{\n  "a" 1,\n  "b" 2\n}\n');
    await editor.meet("fixer");
    await editor.openFile("broken.json");
    await eventually(async () => assert.equal(await editor.document.locator(".squiggly-error").count(), 2));
    await editor.command("agentd: Send This File's Problems to Agent");
    await eventually(async () =>
      assert.match((await box.delivered("fixer"))[0] ?? "", /broken.json:2[^]*broken.json:3/),
    );
  });

  scene("the walkthrough leads to a reviewed turn of the practice agent", async (_, editor) => {
    const step = async (title: string, button: string) => {
      await editor.command("agentd: Open Walkthrough");
      const shown = editor.page.locator(".getting-started-step", { hasText: title });
      await shown.click();
      await editor.page.locator('.getting-started-step[data-step-id$="#install"] .codicon.complete').waitFor();
      await editor.photograph("walkthrough");
      await push(shown.getByRole("button", { name: button }));
    };
    await step("Start the practice agent", "Start the Practice Agent");
    await editor.sayYes();
    await editor.row(/^practice, .*\+1 -0/).waitFor();
    await step("Review its turn", "Review Changes");
    await editor.pick("practice", "Review whose changes?");
    await editor.shows(editor.diffSide("modified"), "A line from the practice agent");
    await editor.titleButton("Accept Changes");
    await editor.shows(editor.page.locator(".statusbar"), "Accepted practice's changes");
  });
}
