// The states, filters and notifications are the daemon's.

import assert from "node:assert/strict";
import { push } from "../editor";
import { eventually } from "../sandbox";
import type { Stage } from "../stage";

export function status({ scene }: Stage): void {
  scene(
    "a refused turn, a failure, a stop and a kill each read as what they are, and filter so",
    async (box, editor) => {
      await Promise.all(["fine", "refused", "broken", "halted", "shot"].map((name) => box.start(name)));
      await Promise.all([box.send("fine", "hello"), box.send("refused", "approve"), box.send("broken", "fail")]);
      await box.wait("refused", "waiting");
      await box.agentd("answer", "refused", "no");
      await box.agentd("stop", "halted");
      box.signal((await box.get("shot")).pid, "SIGKILL");
      const rows = {
        done: "fine, done",
        interrupted: "refused, interrupted",
        failed: "broken, failed",
        stopped: "halted, exited · stopped",
        killed: "shot, exited · killed by SIGKILL",
      };
      for (const row of Object.values(rows)) await editor.row(row).waitFor();
      await editor.photograph("states");
      const heard = await editor.hears(/shot has exited: killed by SIGKILL/);
      assert.doesNotMatch(heard, /halted|refused has finished/);
      for (const [word, row] of Object.entries(rows)) {
        await push(editor.sidebar.getByRole("button", { name: "Filter by State" }));
        await editor.awaitTitle("Show which agents?");
        await editor.input.fill(word);
        await editor.pick(new RegExp(`^${word}$`));
        await eventually(async () =>
          assert.match((await editor.rowNames()).join("|"), new RegExp(`^[^|]*\\|${row}[^|]*$`)),
        );
      }
      await editor.command("agentd: Show All States");
    },
  );

  scene("a task whose check fails is failed, and is not announced as finished", async (box, editor) => {
    const file = box.write(
      "checked.toml",
      '[[task]]\nname = "lint"\nagent = "trainee"\nprompt = "hello"\ncheck = "exit 7"\n',
    );
    await assert.rejects(box.agentd("plan", "run", file));
    assert.doesNotMatch(await editor.hears(/lint failed/), /has finished/);
    await editor.shows(editor.status, "1 failed");
  });

  scene("the next agent is a waiting one for as long as one waits", async (box, editor) => {
    await Promise.all(["one", "two", "zed"].map((name) => box.start(name)));
    await box.send("zed", "hello");
    for (const name of ["one", "two"]) await box.send(name, "approve").then(() => box.wait(name, "waiting"));
    const next = async (name: string) => {
      await push(editor.status.locator("a"));
      await editor.awaitTitle(`${name}: Run this command?`);
      await editor.page.keyboard.press("Escape");
      await editor.picker.waitFor({ state: "hidden" });
    };
    await editor.shows(editor.status, "2 waiting, 1 done");
    await next("one");
    await box.agentd("answer", "one", "1");
    await editor.shows(editor.status, "1 waiting, 2 done");
    await next("two");
    await next("two");
  });
}
