// Goes through the review loop beside a few other agents, and writes out/STEP-light.png and out/STEP-dark.png.

import { join } from "node:path";
import { Editor } from "./editor";
import { reviewLoop } from "./features/review-loop";
import type { Sandbox } from "./sandbox";

const themes = [
  ["dark", "Default Dark Modern", "vs-dark"],
  ["light", "Default Light Modern", "vs"],
] as const;

async function stage(box: Sandbox, editor: Editor): Promise<void> {
  const site = join(box.at.home, "website");
  box.write(join(site, ".git/HEAD"), "ref: refs/heads/redesign\n");
  const settings = { "breadcrumbs.enabled": false, "agentd.notify.finished": false };
  await editor.open({ trusted: true, settings, scale: 1.5 });

  await box.script("flaky", { do: "tokens", usage: { input: 41_000, output: 500 } }, { do: "stall", gate: "never" });
  await Promise.all([box.start("tests", "claude"), box.start("styles", "practice", site)]);
  await box.send("tests", "Find out why the orders test is flaky");
  await box.send("styles", "Describe the colours");
  box.observe(site)("prompt", "Compress the images");

  await reviewLoop(box, editor, async (step) => {
    for (const [name, theme, look] of themes) {
      editor.configure("Machine", { "workbench.colorTheme": theme });
      await editor.page.locator(`.monaco-workbench.${look}`).waitFor();
      await editor.page.mouse.move(200, 700);
      // Webviews and token colours follow a moment later, and nothing says when.
      await editor.page.waitForTimeout(1500);
      await editor.photograph(`${step}-${name}`);
    }
  });
}

void Editor.during(stage);
