// A click that was meant for another control, and text that was meant for another place, answer nothing.

import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { type Editor, push, refusedClick as ignored, settle } from "../editor";
import { eventually, type Sandbox } from "../sandbox";
import type { Stage } from "../stage";

const pickerRow = ".quick-input-list .monaco-list-row";

const asked = async (box: Sandbox, name: string) => (await box.get(name)).question?.detail;

/** Starts agents that ask, in this order. */
async function waiting(box: Sandbox, editor: Editor, prompts: Record<string, string>): Promise<void> {
  await Promise.all(Object.keys(prompts).map((name) => box.start(name)));
  for (const [name, prompt] of Object.entries(prompts)) {
    await box.send(name, prompt);
    await editor.row(`${name}, waiting`).waitFor();
  }
}

interface Haste {
  /** The selector whose element comes, or with `goes`, goes. */
  when: string;
  goes?: boolean;
  /** Where to click. Without it, on the element that came. */
  spot?: { x: number; y: number };
  gapsMs?: number[];
}

/** Clicks hastily after a change. The page itself does so, since a busy machine would stretch the test's own delays. */
function pounce({ page }: Editor, haste: Haste): Promise<void> {
  return page.evaluate(async ({ when, goes = false, spot, gapsMs = [100] }) => {
    while (!document.querySelector(when)?.checkVisibility() !== goes) await new Promise(requestAnimationFrame);
    for (const gap of gapsMs) {
      await new Promise((resolve) => setTimeout(resolve, gap));
      const target = spot ? document.elementFromPoint(spot.x, spot.y) : document.querySelector(when);
      target?.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
    }
  }, haste);
}

/** Clicks a control on purpose, and then its spot again when that has had its effect. */
async function doubleClick(editor: Editor, control: Locator, haste: Haste): Promise<void> {
  await control.waitFor();
  await settle();
  const { x = 0, y = 0, width = 0, height = 0 } = (await control.boundingBox()) ?? {};
  const spot = { x: x + width / 2, y: y + height / 2 };
  await Promise.all([pounce(editor, { spot, ...haste }), push(control)]);
}

export function strayInput({ quick }: Stage): void {
  quick("a run of clicks on the top Yes answers one question, and says why no more", async (box, editor) => {
    await waiting(box, editor, { one: "approve first; approve again", two: "approve second" });
    const when = '[role=treeitem][aria-label="again"]';
    await doubleClick(editor, editor.row(/^Yes$/), { when });
    await editor.hears(ignored);
    assert.equal(await asked(box, "one"), "again");

    await doubleClick(editor, editor.row(/^Yes$/), { when, goes: true, gapsMs: [300, 300, 300, 300, 300, 300] });
    await editor.hears(ignored);
    assert.equal(await asked(box, "two"), "second");
  });

  quick(
    "Send keeps its spot when a turn starts, and an Interrupt that has just come takes no click",
    async (box, editor) => {
      await box.start("one");
      const send = editor.row(/^one,/).getByRole("button", { name: "Send Message" });
      await editor.row(/^one, idle/).hover();
      const spot = await send.boundingBox();
      await Promise.all([
        pounce(editor, { when: '.sidebar a[aria-label="Interrupt"]', gapsMs: [300] }),
        box.send("one", "hold never"),
      ]);
      await editor.hears(ignored);
      assert.equal((await box.get("one")).turn, "running");
      await editor.row(/^one,/).hover();
      assert.deepEqual(await send.boundingBox(), spot);
    },
  );

  quick("one notification at a time has a Yes, which takes no click as it comes", async (box, editor) => {
    await waiting(box, editor, { one: "approve first; approve again", two: "approve second" });
    assert.equal(await (await editor.notification("second")).getByRole("button", { name: "Yes" }).count(), 0);
    const when = '.notifications-center [aria-label*="again"] .monaco-button';
    await Promise.all([pounce(editor, { when }), box.agentd("answer", "one", "1")]);
    await editor.hears(ignored);
    assert.equal(await asked(box, "one"), "again");
    await editor.respond("ignored", "Yes");
    await editor.row(/^one, done/).waitFor();
    assert.equal(await asked(box, "two"), "second");
  });

  quick("a second click on Accept Edit does not accept the edit behind", async (box, editor) => {
    await waiting(box, editor, { one: "edit one.txt", two: "edit two.txt" });
    for (const name of ["two", "one"]) await editor.click(`${name}.txt, review`, editor.tab(`${name}'s edit`));
    const accept = editor.page.getByRole("button", { name: "Accept Edit" });
    await doubleClick(editor, accept, { when: `.tab[aria-label*="one's edit"]`, goes: true, gapsMs: [300] });
    await editor.hears(ignored);
    assert.equal((await box.get("two")).activity, "waiting");
  });

  quick("the picker shows the whole command, and neither typed text nor Enter answers", async (box, editor) => {
    const command = `echo ${"a long way ".repeat(9)}to the end`;
    await waiting(box, editor, { one: `approve ${command}` });
    await editor.shows(editor.status, "1 waiting");
    const { keyboard } = editor.page;
    const list = editor.picker.locator(".quick-input-list");
    await push(editor.status.locator("a"));
    await editor.awaitTitle("one: Run this command?");
    await editor.shows(list, /echo a long way[^]*to the end[^]*Yes/);
    await editor.photograph("picker");
    await settle();
    await keyboard.type("yes\n");
    await editor.picker.getByPlaceholder("Typed text answers nothing").waitFor();
    await settle();
    await keyboard.press("Enter");
    await editor.tab("one asks").waitFor();
    assert.equal(await asked(box, "one"), command);

    await Promise.all([pounce(editor, { when: `${pickerRow}[aria-label^="Yes"]` }), push(editor.status.locator("a"))]);
    await editor.picker.getByPlaceholder("too soon").waitFor();
    await settle();
    for (const key of ["ArrowUp", "ArrowUp", "Enter"]) await keyboard.press(key);
    await editor.row(/^one, done/).waitFor();
  });

  quick("text typed in the view reaches Yes, and answers nothing", async (box, editor) => {
    await waiting(box, editor, { one: "approve first" });
    await settle();
    for (const key of ["Space", "Enter"]) {
      await editor.sidebar.getByRole("tree").first().focus();
      await editor.page.keyboard.type("yes");
      await editor.page.keyboard.press(key);
      await editor.awaitTitle("one: Run this command?");
      await editor.page.keyboard.press("Escape");
      await editor.picker.waitFor({ state: "hidden" });
    }
    assert.equal(await asked(box, "one"), "first");
  });

  quick("a second click after the Interrupt command interrupts nobody", async (box, editor) => {
    await box.start("one");
    await box.agentd("send", "one", "hold never", "--wait");
    await editor.row(/^one, (working|thinking)/).waitFor();
    await Promise.all([
      pounce(editor, { when: `${pickerRow}[aria-label^="one"]` }),
      editor.command("agentd: Interrupt"),
    ]);
    await editor.picker.getByPlaceholder("too soon").waitFor();
    assert.equal((await box.get("one")).turn, "running");
    await settle();
    await editor.page.keyboard.press("Enter");
    await eventually(async () => assert.equal((await box.get("one")).turn, "interrupted"));
  });
}
