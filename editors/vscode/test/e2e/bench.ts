// Measures the Agents view with 200 running agents. docs/performance.md has the method and the figures.

import { join } from "node:path";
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
        const look = () => (document.querySelector(selector) ? resolve(Date.now()) : requestAnimationFrame(look));
        look();
      }),
    `.part.sidebar [role=treeitem][aria-label*="${words}"]`,
  );
}

/** Times from a command's start to the row that it makes. */
async function changes(box: Sandbox, editor: Editor, round: string): Promise<number[]> {
  const times = [];
  for (let i = 0; i < samples; i++) {
    const shown = drawn(editor, `${round}-${i}.`);
    const began = Date.now();
    await box.send("agent-0", `${round}-${i}.`);
    times.push((await shown) - began);
  }
  for (const { id, status } of await box.messages("agent-0")) if (status === "queued") await box.agentd("cancel", id);
  return times;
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
  report("1 agent, send to row", await changes(box, editor, "few"));

  for (let i = 1; i < agents; i++) {
    box.write(join(folder(i), "README"));
    await box.start(`agent-${i}`, "practice", folder(i));
  }
  await editor.row(`project-0, ${agents / projects} agents`).waitFor();
  report(`${agents} agents, send to row`, await changes(box, editor, "many"));
  report(`${agents} agents, frame while scrolling`, await frames(editor));

  let turn = 0;
  const sends: Promise<unknown>[] = [];
  const churn = setInterval(() => sends.push(box.send(`agent-${1 + (turn++ % (agents - 1))}`, "work 300ms")), 200);
  try {
    report(`${agents} agents and 5 turns a second, send to row`, await changes(box, editor, "busy"));
    report(`${agents} agents and 5 turns a second, frame while scrolling`, await frames(editor));
  } finally {
    clearInterval(churn);
    await Promise.all(sends);
  }
}

void Editor.during(measure);
