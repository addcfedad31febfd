// Reviews are the daemon's: every client sees the same one, and a destructive step is shown before it is taken.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Comment } from "../../../src/protocol";
import type { Editor } from "../editor";
import { eventually, type Sandbox } from "../sandbox";
import type { Stage } from "../stage";
import { reviewLoop } from "./review-loop";

export function reviewing({ quick, scene }: Stage): void {
  quick("an agent in a worktree is read, reviewed, undone and landed", (box, editor) =>
    reviewLoop(box, editor, () => Promise.resolve()),
  );

  scene(
    "a comment made elsewhere shows in the gutter as text, and is edited and deleted there",
    async (box, editor) => {
      await box.start("writer");
      await box.turn("writer", () => box.write("odd #?% näme.txt", "one\ntwo\n"));
      await editor.press(/^writer, done · \+2 -0/, "Review Changes");
      await editor.shows(editor.diffSide("modified"), "two");
      await box.agentd("comment", "writer", "odd #?% näme.txt:2", "[x](command:agentd.start) **y**");
      const thread = editor.document.locator(".review-widget");
      await editor.shows(thread, "[x](command:agentd.start) **y**");
      await thread.getByRole("button", { name: "Edit Comment", includeHidden: true }).dispatchEvent("click");
      await editor.submitComment("!");
      await eventually(async () => assert.match((await box.agentd<Comment[]>("review", "writer"))[0]?.text ?? "", /!/));
      await thread.getByRole("button", { name: "Delete Comment", includeHidden: true }).dispatchEvent("click");
      await thread.waitFor({ state: "detached" });

      await editor.reload();
      await editor.shows(editor.diffSide("modified"), "two");
      await editor.titleButton("Accept Changes");
      await editor.row(/^writer, idle · main/).waitFor();
      await editor.tab("writer: to review").waitFor({ state: "detached" });
    },
  );

  scene("one file is undone and redone, and a cancelled undo changes nothing", async (box, editor) => {
    await box.start("writer");
    await box.turn("writer", () => ["kept.txt", "gone.txt"].map((name) => box.write(name, "text\n")));
    const gone = join(box.at.work, "gone.txt");
    for (const row of [/^writer,/, "To review"]) await editor.unfold(row);
    await editor.click("gone.txt, +1 -0", editor.tab("gone.txt (writer, to review)"));
    for (const choice of ["Cancel", "Undo"]) {
      assert.ok(existsSync(gone));
      await editor.press("gone.txt, +1 -0", "Undo File");
      await editor.shows(editor.dialog, "Deletes gone.txt");
      await editor.agree(choice);
    }
    await eventually(() => assert.ok(!existsSync(gone)));
    assert.ok(existsSync(join(box.at.work, "kept.txt")));
    await editor.menu(editor.row(/^writer,/), "Redo Turn");
    await editor.agree("Redo and Tell the Agent");
    await eventually(async () => assert.match((await box.delivered("writer")).at(-1) ?? "", /gone.txt/));
    assert.equal(readFileSync(gone, "utf8"), "text\n");
  });

  scene("a long diff opens in parts, and a binary file is named as one", async (box, editor) => {
    await box.start("writer");
    await box.turn("writer", () => {
      for (let i = 10; i < 35; i++) box.write(`many/${i}.txt`, `file ${i}\n`);
      box.write("many/last.bin", "\0\0\0");
    });
    await editor.menu(editor.row(/^writer, done/), "Review Turn");
    await editor.pick("Turn 1", "Review which turn?");
    await editor.tab("writer: turn 1, 1–25 of 26").waitFor();
    await editor.titleButton("Show Next Files");
    await editor.shows(editor.document, "A binary file of 3 bytes");
  });

  scene(
    "a failed check leaves the target, and a worktree with work goes only when the person insists",
    async (box, editor) => {
      const tree = await inWorktree(box, editor, "failing", `check = "echo two tests fail; exit 1 # ${Date.now()}"\n`);
      await editor.menu(editor.row(/^failing,/), "Land");
      await editor.agree("Land");
      await editor.agree("Trust and Run");
      await editor.shows(editor.page.locator(".output-view"), "two tests fail");
      await editor.shows(await editor.notification("failing has not landed"), "Have the Agent Fix It");
      assert.ok(!existsSync(join(box.at.work, "failing.txt")));

      await editor.menu(editor.row(/^failing,/), "Remove Agent and Worktree");
      await editor.agree("Remove");
      await editor.shows(editor.dialog, /unmerged|uncommitted/);
      assert.ok(existsSync(tree));
      await editor.agree("Remove Anyway");
      await eventually(() => assert.ok(!existsSync(tree)));
    },
  );

  scene(
    "a large file is an excerpt whose comments have the real lines, and opens whole by itself",
    async (box, editor) => {
      const text = Array.from({ length: 60_000 }, (_, i) => `line ${i + 1} `.padEnd(49, "x") + "\n").join("");
      box.write("large.txt", text);
      await box.commit("large.txt");
      await box.start("writer");
      const edited = text.replace("line 100 ", "added\nline 100 ").replace("line 30000 ", "changed ");
      await box.turn("writer", () => box.write("large.txt", edited));
      await editor.press(/^writer, done · \+2 -1/, "Review Changes");
      await editor.shows(editor.diffSide("modified"), "lines 29998–30004, formerly 29997–30003");
      await editor.comment("changed", "Why?");
      const [made] = await box.agentd<Comment[]>("review", "writer");
      assert.deepEqual([made?.line, made?.endLine, made?.outdated], [30_001, 30_001, false]);
      await box.agentd("comment", "writer", "large.txt:100", "From a terminal");
      await box.agentd("comment", "writer", "large.txt:2000", "Far from a change");
      const thread = (text: string) => editor.document.locator(".review-widget", { hasText: text });
      await editor.shows(thread("From a terminal"), "on line 100,");
      await editor.shows(thread("Far from a change"), "on line 2000 (left out here)");
      const row = (code: string) =>
        editor.diffSide("modified").locator(".view-lines:not(.line-delete) > .view-line", { hasText: code });
      const downwards = [
        row("added"),
        thread("From a terminal"),
        row("line 100 "),
        row("formerly 29997"),
        thread("Far from"),
        row("line 29997 "),
      ];
      await eventually(async () => {
        const tops = await Promise.all(downwards.map(async (part) => (await part.boundingBox())?.y));
        assert.ok(
          tops.every((top = NaN, i) => top > (tops[i - 1] ?? 0)),
          tops.join(),
        );
      });
      await editor.photograph("excerpt");
      await editor
        .diffSide("modified")
        .locator(".view-line", { hasText: "changed" })
        .click({ position: { x: 9, y: 9 } });
      await editor.command("agentd: Review Whole File");
      await editor.tab("large.txt (writer, to review, whole)").waitFor();
      await editor.diffSide("modified").and(editor.page.locator(":has(.monaco-editor.focused .view-line)")).waitFor();
      await editor.page.keyboard.press("ControlOrMeta+End");
      await editor.shows(editor.diffSide("modified"), "line 60000 ");
    },
  );

  scene("a comment in an excerpt cannot reach across the lines that are left out", async (box, editor) => {
    const text = Array.from({ length: 60_000 }, (_, i) => `line ${i + 1} `.padEnd(49, "x") + "\n").join("");
    box.write("large.txt", text);
    await box.commit("large.txt");
    await box.start("writer");
    const edited = text.replace("line 100 ", "first ").replace("line 30000 ", "second ");
    await box.turn("writer", () => box.write("large.txt", edited));
    await editor.press(/^writer, done · \+2 -2/, "Review Changes");
    await editor.dragForComment("first", "second");
    await editor.submitComment("Both of these");
    await editor.notification("A comment cannot take in a line with ⋯");
    assert.deepEqual(await box.agentd<Comment[]>("review", "writer"), []);
  });

  scene(
    "a large file that is added shows its beginning, and a selection in it has the real lines",
    async (box, editor) => {
      await box.start("writer");
      const text = Array.from({ length: 60_000 }, (_, i) => `line ${i + 1} `.padEnd(49, "x") + "\n").join("");
      await box.turn("writer", () => box.write("large.txt", text));
      await editor.press(/^writer, done · \+60/, "Review Changes");
      await editor.shows(editor.diffSide("modified"), "lines 1–5000");
      await editor
        .diffSide("modified")
        .locator(".view-line", { hasText: "line 7 " })
        .click({ position: { x: 9, y: 9 } });
      await editor.command("agentd: Send Selection to Agent");
      await editor.enter("Send the selection to writer", "");
      await eventually(async () =>
        assert.match((await box.delivered("writer")).at(-1) ?? "", /^In large.txt:7\n.*\nline 7 x/),
      );
    },
  );

  scene("a branch is reviewed, its failed check is handed to the agent, and it lands squashed", async (box, editor) => {
    // The check passes once an agent has been told what it printed.
    const told = `grep -rq 'got 4[2]' ${box.at.env.AGENTD_HOME}/practice`;
    const check = `check = "${told} || { echo got $((6 * 7)); exit 1; } # ${Date.now()}"\n`;
    const tree = await inWorktree(box, editor, "mender", check);
    box.write(join(tree, "by-hand.txt"), "no turn's work\n");
    await box.exec("sh", "-c", 'cd "$0" && git add by-hand.txt && git commit -m "By hand"', tree);
    await editor.menu(editor.row(/^mender,/), "Review Branch");
    await editor.tab("mender: branch").waitFor();
    await editor.shows(editor.diffSide("modified"), /no turn's work[^]*work/);

    await editor.titleButton("Land");
    await editor.agree("Squash and Land");
    await editor.agree("Trust and Run");
    await editor.respond("mender has not landed", "Have the Agent Fix It");
    await editor.hears(/mender has landed on main, with 1 commit/);
    assert.equal(await box.exec("git", "show", "--name-only", "--format="), "by-hand.txt\nmender.txt\n");
  });

  scene("a worktree opens in a new window, and is pruned once it is merged", async (box, editor) => {
    const tree = await inWorktree(box, editor, "merged", "");
    const opening = editor.page.waitForEvent("popup");
    await editor.menu(editor.row(/^merged,/), "Open Worktree in New Window");
    const window = await opening;
    await window.waitForURL((url) => url.searchParams.get("folder") === tree, { waitUntil: "commit" });
    await window.close();

    await box.agentd("stop", "merged");
    await editor.command("agentd: Remove Merged Worktrees");
    await editor.hears(/No exited agent has a merged worktree/);
    await box.exec("sh", "-c", 'git -C "$0" add . && git -C "$0" commit -m Work && git merge merged', tree);
    for (const choice of ["Cancel", "Remove"]) {
      assert.ok(existsSync(tree));
      await editor.command("agentd: Remove Merged Worktrees");
      await editor.shows(editor.dialog, `merged: ${tree}`);
      await editor.agree(choice);
    }
    await editor.hears(/Removed 1 worktree/);
    assert.ok(!existsSync(tree));
  });
}

/** Starts an agent in a worktree of a project with these settings, has it write a file, and gives the worktree. */
async function inWorktree(box: Sandbox, editor: Editor, name: string, settings: string): Promise<string> {
  box.write(".agentd.toml", settings);
  await box.commit(".agentd.toml");
  await box.agentd("start", "--name", name, "--worktree", name, "trainee");
  const { checkout = "" } = await box.wait(name, "ready");
  await box.turn(name, () => box.write(join(checkout, `${name}.txt`), "work\n"));
  await editor.row(new RegExp(`^${name}, done`)).waitFor();
  return checkout;
}
