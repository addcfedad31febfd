// Measures the Agents view with 200 running agents. docs/performance.md has the method and the figures.

import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Editor } from "./editor";
import { report } from "./report";
import { Sandbox } from "./sandbox";

const [agents, projects, samples] = [200, 10, 20];

/** The time at which the page first has a row with these words. */
function drawn({ page }: Editor, words: string): Promise<number> {
  return page.evaluate(
    (selector) =>
      new Promise<number>((resolve, reject) => {
        setTimeout(() => reject(new Error(`${selector} was not drawn`)), 60_000);
        const watch = new MutationObserver(() => {
          if (!document.querySelector(selector)) return;
          watch.disconnect();
          resolve(Date.now());
        });
        watch.observe(document, { subtree: true, childList: true, attributeFilter: ["aria-label"] });
      }),
    `.part.sidebar [role=treeitem][aria-label*="${words}"]`,
  );
}

/** Times from when the daemon makes a message to its row. With `apart`, each comes at some time after the last has been drawn. */
async function changes(box: Sandbox, editor: Editor, round: string, apart = true): Promise<number[]> {
  const times = [];
  for (let i = 0; i < samples; i++) {
    if (apart) await pause(300 + 200 * Math.random());
    const shown = drawn(editor, `${round}-${i}.`);
    // The page takes requests in order, so it now watches.
    await editor.page.evaluate(() => undefined);
    const { createdAt } = await box.send("agent-0", `${round}-${i}.`);
    times.push((await shown) - Date.parse(createdAt));
  }
  for (const { id, status } of await box.messages("agent-0")) if (status === "queued") await box.agentd("cancel", id);
  return times;
}

/** Counts the frames in which a row that should stay was missing, or a message that went straight in had a row. */
async function flickers({ page }: Editor): Promise<number> {
  return page.evaluate(async () => {
    const has = (words: string) => !!document.querySelector(`.part.sidebar [role=treeitem][aria-label^="${words}"]`);
    let count = 0;
    for (let i = 0; i < 300; i++) {
      await new Promise(requestAnimationFrame);
      if (!has("agent-0, waiting") || !has("Yes") || has("work 300ms")) count++;
    }
    return count;
  });
}

/** The gaps between frames while the view scrolls. */
async function frames({ page, sidebar }: Editor): Promise<number[]> {
  await sidebar.hover();
  const gaps = page.evaluate(async () => {
    const frame = () => new Promise<number>((resolve) => requestAnimationFrame(resolve));
    const times = [];
    for (let i = 0, last = await frame(); i < 300; i++) times.push(-last + (last = await frame()));
    return times;
  });
  for (const direction of [1, -1]) for (let i = 0; i < 60; i++) await page.mouse.wheel(0, direction * 120);
  return gaps;
}

async function measure(box: Sandbox, editor: Editor): Promise<void> {
  const folder = (i: number) => join(box.at.home, `project-${i % projects}`);
  await editor.open({ trusted: true, settings: { "agentd.notify.finished": false, "agentd.notify.questions": false } });
  box.write(join(folder(0), "README"));
  await box.start("agent-0", "practice", folder(0));
  await box.send("agent-0", "approve");
  await editor.row("agent-0, waiting").waitFor();
  report("1 agent, change to row", await changes(box, editor, "few"));
  report("1 agent, change to row, each just after the last", await changes(box, editor, "close", false));

  for (let i = 1; i < agents; i++) {
    box.write(join(folder(i), "README"));
    await box.start(`agent-${i}`, "practice", folder(i));
  }
  await editor.row(`project-0, ${agents / projects} agents`).waitFor();
  report(`${agents} agents, change to row`, await changes(box, editor, "many"));
  report(`${agents} agents, frame while scrolling`, await frames(editor));

  let turn = 0;
  const sends: Promise<unknown>[] = [];
  const churn = setInterval(() => sends.push(box.send(`agent-${1 + (turn++ % (agents - 1))}`, "work 300ms")), 200);
  try {
    report(`${agents} agents and 5 turns a second, change to row`, await changes(box, editor, "busy"));
    console.log(`${agents} agents and 5 turns a second: ${await flickers(editor)} of 300 frames flicker`);
    report(`${agents} agents and 5 turns a second, frame while scrolling`, await frames(editor));
  } finally {
    clearInterval(churn);
    await Promise.all(sends);
  }
}

void Editor.during(measure);
