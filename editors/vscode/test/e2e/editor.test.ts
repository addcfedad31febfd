// A day with the extension: each test goes on from where the last one ended.

import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";
import type { Agent } from "../../src/protocol";
import { type Editor, push, settle } from "./editor";
import { eventually, missingTools, type Sandbox } from "./sandbox";
import { Stage } from "./stage";

describe("the extension in VS Code", { skip: missingTools() }, () => {
  let box: Sandbox;
  let editor: Editor;

  const lastDelivered = (name: string, text: string) =>
    eventually(async () => assert.equal((await box.delivered(name)).at(-1), text));

  const { scene } = new Stage("editor", async (...made) => {
    [box, editor] = made;
    box.write("greet.txt", "hello\nworld\nagain\n");
    box.write("broken.json", '{\n  "a": 1,\n  "b" 2\n}\n');
    box.write(".vscode/settings.json", JSON.stringify({ "agentd.path": "/workspace/agentd" }));
    box.configure(box.at.env.AGENTD_HOME);
    await editor.open({ settings: { "agentd.notify.finished": false } });
  });

  scene("an untrusted workspace chooses no binary and starts nothing", async () => {
    await editor.shows(editor.sidebar, "none is started from an untrusted workspace");
    const { pid } = await box.agentd<{ pid: number }>("daemon", "status");
    assert.match(await box.exec("ps", "-o", "args=", "-p", String(pid)), /extensions\/agentd\.agentd-.*\/bin\/agentd/);
    await editor.command("agentd: Start Agent");
    await editor.notification("No agent is started from an untrusted workspace");
    await editor.clearNotifications();
    await push(editor.sidebar.getByRole("button", { name: "Manage Workspace Trust" }));
    await push(editor.page.getByRole("button", { name: /^Trust( |$)/, disabled: false }).first());
    await editor.shows(editor.sidebar, "Start one here");
    const modal = editor.page.locator(".monaco-modal-editor-block");
    await push(modal.getByRole("button", { name: /^Close/ }));
    await modal.waitFor({ state: "detached" });
  });

  scene("starts an agent, and types in its one terminal", async () => {
    await push(editor.sidebar.getByRole("button", { name: "Start Agent", exact: true }));
    await editor.pick("Change the agent", "Start an agent");
    await editor.pick("trainee", "Start which agent?");
    await editor.pick("Start trainee in demo", "Start an agent");
    await editor.row(/^trainee, idle · main/).waitFor();
    await editor.shows(editor.terminal, "Practice agent");
    await editor.menu(editor.row(/^trainee/), "Rename Agent");
    await editor.enter("Rename trainee", "api");
    await editor.shows(editor.page.locator(".part.panel .single-terminal-tab"), "api");
    await editor.click(/^api, idle/, editor.page.locator(".terminal-wrapper.active .xterm.focus"));
    await editor.page.keyboard.type("typed here");
    await editor.row(/^api, idle · draft/).waitFor();
    await editor.page.keyboard.press("Enter");
    await editor.shows(editor.terminal, "You said: typed here");
    await box.wait("api", "idle");
    assert.equal((await box.attached()).length, 1);
    await editor.closeTerminals();
  });

  scene("lists an agent started elsewhere, and a send reaches only the one chosen", async () => {
    await box.start("web");
    await editor.row(/^web, idle/).waitFor();
    await editor.command("agentd: Send Message");
    await editor.pick("web", "To which agent?");
    await editor.enter("Message to web", "only for web");
    await editor.shows(editor.page.locator(".statusbar"), "Delivered to web");
    await editor.row(/^web, done/).waitFor();
    await editor.shows(editor.status, "1 done");
    assert.deepEqual([await box.delivered("web"), await box.delivered("api")], [["only for web"], []]);
    await editor.menu(editor.row(/^web, done/), "Show Last Reply");
    await editor.shows(editor.document, "You said: only for web");
    await editor.row(/^web, idle/).waitFor();
  });

  scene("holds sends during a turn, and cancels and edits them", async () => {
    await box.send("api", "hold first-gate");
    await editor.row(/^api, (working|thinking)/).waitFor();
    await editor.press(/^api,/, "Send Message");
    await editor.enter("Message to api", "unwanted");
    await editor.notification("Your message to api is held until the turn ends");
    await box.send("api", "misspelt");
    await editor.row("misspelt, held until the turn ends").waitFor();
    await editor.press("unwanted, held until the turn ends", "Cancel Message");
    await editor.row("unwanted").waitFor({ state: "detached" });
    await editor.press("misspelt, held until the turn ends", "Edit Message");
    await editor.enter("Edit the message", "mended");
    await editor.row("mended, held").waitFor();
  });

  scene("resyncs after a daemon restart", async () => {
    await box.agentd("daemon", "restart");
    await box.send("api", "after the restart");
    await editor.row("after the restart, held").waitFor();
    await editor.row("mended, held").waitFor();
  });

  scene("finds the turn and its queue again after the window was closed", async () => {
    const { pid } = await box.get("api");
    // Claude Code starts while the window loads.
    await Promise.all([editor.visit(), box.start("claude", "claude")]);
    await editor.showAgents();
    await editor.row("mended, held until the turn ends").waitFor();
    box.write("first-gate");
    await lastDelivered("api", "after the restart");
    assert.deepEqual(await box.delivered("api"), ["hold first-gate", "mended", "after the restart"]);
    await box.wait("api", "idle");
    await editor.click(/^api, done/, editor.terminal);
    await editor.shows(editor.terminal, "You said: after the restart");
    await editor.row(/^api, idle/).waitFor();
    assert.equal((await box.get("api")).pid, pid);
    await editor.closeTerminals();
  });

  scene("approves a command of the real Claude Code with one click", async () => {
    await box.send("claude", "[[approve touch approved.txt]]");
    await editor.row(/^claude, waiting/).waitFor();
    assert.match((await editor.rowNames())[1] ?? "", /^claude, waiting/);
    await editor.shows(editor.activity.locator(".badge-content"), "1");
    await editor.click(/^touch approved.txt/, editor.tab("claude asks"));
    await editor.shows(editor.document, /touch approved.txt[^]*1\. Yes/);
    assert.ok(!existsSync(join(box.at.work, "approved.txt")));
    await editor.sayYes();
    await editor.row(/^claude, (done|idle)/).waitFor();
    await eventually(() => assert.ok(existsSync(join(box.at.work, "approved.txt"))));
    await editor.tab("claude asks").waitFor({ state: "detached" });
  });

  scene("shows an edit in the diff editor, to refuse or accept", async () => {
    const file = box.write("notes.txt", "first line\n");
    for (const button of ["Refuse Edit", "Accept Edit"]) {
      await box.send("api", "edit notes.txt");
      await editor.click("notes.txt, review the change", editor.tab("api's edit"));
      await editor.shows(
        editor.page.locator(".monaco-diff-editor .editor.modified"),
        /first line\s+A line from the practice agent/,
      );
      assert.equal(readFileSync(file, "utf8"), "first line\n");
      await editor.titleButton(button);
      await editor.tab("api's edit").waitFor({ state: "detached" });
      await editor.row(/^api, (done|interrupted)/).waitFor();
    }
    await eventually(() => assert.equal(readFileSync(file, "utf8"), "first line\nA line from the practice agent.\n"));
  });

  scene("answers several questions in a row, with text and ticks", async () => {
    await box.send("api", "several");
    await editor.row("Which language?").waitFor();
    await push(editor.status.locator("a"));
    await editor.answer("Something else", "api: Which language?");
    await editor.picker.locator(".quick-input-message", { hasText: "Something else" }).waitFor();
    await editor.enter("api: Which language?", "OCaml");
    await editor.pick("Lint", "api: Which checks should run?");
    await editor.pick("Race detector");
    await settle();
    await push(editor.picker.getByRole("button", { name: "OK" }));
    await editor.awaitTitle("api: Send these answers?");
    assert.match((await box.get("api")).question?.detail ?? "", /OCaml\nLint, Race detector/);
    await editor.answer("Yes", "api: Send these answers?");
    await editor.row(/^api, (done|idle)/).waitFor();
  });

  scene("refuses with a note", async () => {
    await box.send("api", "approve");
    await editor.press(/^No$/, "Answer with a Note");
    await editor.enter("api: Run this command?", "not on a Friday");
    await editor.row(/^No$/).waitFor({ state: "detached" });
    await eventually(async () =>
      assert.match(await box.exec(box.at.agentd, "peek", "api"), /You answered: No: not on a Friday/),
    );
  });

  scene("refuses a click on a stale notification", async () => {
    await editor.clearNotifications();
    await box.send("web", "approve ls; approve rm -rf important");
    await editor.notification("web asks: Run this command? ls");
    await box.agentd("answer", "web", "1");
    await editor.row("rm -rf important").waitFor();
    const { question } = await box.get("web");
    await editor.respond("Run this command? ls", "Yes");
    await editor.notification("That question from web is no longer open");
    assert.equal((await box.get("web")).question?.id, question?.id);
    await editor.respond("rm -rf important", "Yes");
    await editor.row(/^web, (done|idle)/).waitFor();
  });

  scene("keeps an agent's text as text", async () => {
    await box.send("web", "approve [x](command:agentd.start) $(bug) <b>y</b> **z**");
    const asText = /\[x\].?\(command:agentd.start\) \$.?\(bug\) <b>y<\/b> \*\*z\*\*/;
    const alive = 'a[href*="command:"], a[data-href], b, strong, .codicon-bug';
    const staysText = async (where: ReturnType<Editor["row"]>) => {
      await editor.shows(where, asText);
      assert.equal(await where.locator(alive).count(), 0);
    };
    await staysText(await editor.notification(asText));
    await staysText(editor.row(asText));
    // A redraw of the row takes its tooltip away.
    await eventually(async () => {
      await editor.page.mouse.move(0, 0);
      await editor.row(asText).hover();
      const tooltip = editor.page.locator(".monaco-hover", { hasText: "Run this command?" });
      assert.match(await tooltip.innerText({ timeout: 5000 }), asText);
      assert.equal(await tooltip.locator(alive).count(), 0);
    });
    await box.agentd("answer", "web", "1");
    await editor.clearNotifications();
  });

  scene("sends a selection, a diagnostic and a file, or adds them to the input box", async () => {
    await editor.openFile("greet.txt");
    for (const key of ["Shift+ArrowDown", "Shift+ArrowDown"]) await editor.page.keyboard.press(key);
    await editor.shows(editor.page.locator(".statusbar"), "12 selected");
    await editor.command("agentd: Send Selection to Agent");
    await editor.pick("web", "To which agent?");
    await editor.enter("Send the selection to web", "Translate this");
    await lastDelivered("web", "Translate this\n\nIn greet.txt:1-2\n```plaintext\nhello\nworld\n```");

    await editor.openFile("broken.json");
    await editor.document.locator(".squiggly-error").first().waitFor({ state: "attached" });
    await editor.page.keyboard.press("F8");
    await editor.quickFix("Ask an agent to fix this");
    await editor.pick("web", "To which agent?");
    await lastDelivered("web", 'Fix this problem: json: Colon expected\nIn broken.json:3\n```json\n  "b" 2\n```');

    await editor.command("View: Show Explorer");
    await editor.menu(editor.row("greet.txt"), "Add File to Agent's Input Box");
    await editor.pick("web", "To which agent?");
    await editor.showAgents();
    await editor.row(/^web, .*draft/).waitFor();
    assert.match(await box.exec(box.at.agentd, "peek", "web"), /See greet.txt/);
  });

  scene("keeps the text of a failed send in the compose editor", async () => {
    await editor.press(/^web,/, "Send Message");
    await editor.awaitTitle("Message to web");
    await box.agentd("stop", "web");
    await editor.enter("Message to web", "precious words");
    await editor.shows(editor.document, "precious words");
    await editor.shows(editor.document, "Send to an agent…");
    await editor.notification("web did not get your text");
    await editor.clearNotifications();
    await editor.document.getByRole("textbox").focus();
    await editor.document.locator(".monaco-editor.focused").waitFor();
    await editor.page.keyboard.press("ControlOrMeta+Enter");
    await editor.pick("api", "To which agent?");
    await lastDelivered("api", "precious words");
    await editor.tab("precious words").waitFor({ state: "detached" });
  });

  scene("opens a message of several lines in a compose editor, which says whom it is for", async () => {
    await box.agentd("send", "api", "hold second-gate", "--wait");
    await box.send("api", "two\nlines");
    await editor.press(/^two.*lines, held/, "Edit Message");
    await editor.shows(editor.document, "Send to api");
    await editor.tab("two").waitFor();
    await editor.titleButton("Send Composed Message");
    await editor.tab("two").waitFor({ state: "detached" });
    box.write("second-gate");
    await box.wait("api", "idle");
    assert.deepEqual((await box.delivered("api")).slice(-2), ["hold second-gate", "two\nlines"]);
  });

  scene("interrupts, sends a paused message now, resumes and removes", async () => {
    await box.agentd("send", "api", "hold never", "--wait");
    await box.send("api", "urgent");
    await editor.row("urgent, held until the turn ends").waitFor();
    await editor.press(/^api, (working|thinking)/, "Interrupt");
    await editor.row(/^api, interrupted/).waitFor();
    await editor.press("urgent, held until you continue", "Send Now");
    await lastDelivered("api", "urgent");
    await editor.row(/^urgent,/).waitFor({ state: "detached" });
    await editor.row(/^api, done/).waitFor();

    await editor.press(/^web, exited/, "Resume Agent");
    await editor.shows(editor.terminal, "You said: Translate this");
    await editor.menu(editor.row(/^web,/), "Remove Agent…");
    await editor.agree("Remove");
    await editor.row(/^web,/).waitFor({ state: "detached" });
    await editor.awaitNoTerminal();
  });

  scene("announces a failed message, and retries it", async () => {
    // A message fails when a shell takes its agent's place.
    symlinkSync(box.at.agentd, join(box.at.work, "practice-agent"));
    await box.agentd("start", "--name", "shell", "--", "sh");
    const launch = async () => {
      await eventually(async () => assert.equal((await box.get("shell")).process, "shell"));
      await box.agentd("keys", "shell", "--text", "./practice-agent practice --think 0", "Enter");
      await box.wait("shell", "ready");
    };
    await launch();
    await box.agentd("insert", "shell", "a draft");
    await box.send("shell", "lost");
    await editor.row("lost, held until your draft").waitFor();
    box.signal((await box.get("shell")).pid, "SIGTERM");
    await editor.hears(/Your message to shell, "lost", failed and is kept: another program/);
    await launch();
    await editor.press("lost, failed", "Retry Message");
    await lastDelivered("shell", "lost");
    await editor.row(/^lost,/).waitFor({ state: "detached" });
    await box.agentd("rm", "shell");
    await editor.clearNotifications();
  });

  scene("announces a crash in a turn once", async () => {
    const command = ["sh", "-c", '"$0" practice --think 0; exit 3', box.at.agentd];
    await box.agentd("start", "--name", "frail", "--kind", "practice", "--", ...command);
    await box.agentd("send", "frail", "hold never", "--wait");
    await editor.row(/^frail, (working|thinking)/).waitFor();
    const child = await box.exec("pgrep", "-P", String((await box.get("frail")).pid));
    box.signal(Number(child), "SIGTERM");
    await editor.notification("frail failed: crashed with code 3");
    assert.equal((await editor.hears(/frail/)).match(/frail/g)?.length, 1);
    await editor.clearNotifications();
  });

  scene("widens and narrows the time window", async () => {
    const add = box.observe(join(box.at.home, "earlier"), new Date(Date.now() - 3_600_000));
    add("prompt", "an hour ago");
    add("end", "completed");
    // No change is announced for a session outside the daemon's own window, so it must have been read first.
    await eventually(async () => {
      const listed = await box.agentd<Agent[]>("list", "--window", "2h");
      assert.ok(listed.some(({ cwd, turn }) => cwd?.endsWith("/earlier") && turn === "completed"));
    });
    for (const [window, state] of [
      ["2 hours", "attached"],
      ["10 minutes", "detached"],
    ] as const) {
      await push(editor.sidebar.getByRole("button", { name: "Set Time Window" }));
      await editor.pick(window, "from how far back?");
      await editor.row("earlier, 1 agent").waitFor({ state });
      await editor.shows(editor.sidebar, window);
    }
  });

  scene("starts an agent in a worktree, after its set-up", async () => {
    await box.commit();
    await editor.command("agentd: Start Agent");
    await editor.pick("with a base and a set-up", "Start an agent");
    await editor.enter("Worktree: branch", "fix-login");
    await editor.enter("Worktree: base", "");
    await editor.enter(
      "Worktree: set-up",
      `echo fetching $((6 * 7)) modules; until [ -e ${box.at.work}/fetched ]; do sleep 0.1; done`,
    );
    await editor.shows(editor.page.locator(".output-view"), "fetching 42 modules");
    box.write("fetched");
    await editor.row(/idle · fix-login/).waitFor();
    await editor.shows(editor.terminal, "Practice agent");
  });

  scene("starts an agent on another machine, and answers it", async () => {
    box.addHost("lab");
    await box.agentd("daemon", "restart");
    await box.agentd("start", "--host", "lab", "--name", "first", "--cwd", box.at.work, "trainee");
    await editor.row(/^lab\/first, idle/).waitFor();
    await editor.command("agentd: Start Agent");
    await editor.pick("Change the machine", "Start an agent");
    await editor.pick("lab", "Start on which machine?");
    await editor.pick("Start trainee in demo", "Start an agent");
    await editor.row("demo, on lab · 2 agents").waitFor();
    await box.send("lab/trainee", "approve on the lab");
    await editor.shows(editor.terminal, "on the lab");
    await box.send("lab/trainee", "never mind");
    await editor.press("never mind, held until the question", "Cancel Message");
    await editor.row("never mind").waitFor({ state: "detached" });
    await editor.sayYes();
    await editor.shows(editor.terminal, "You answered: Yes");
    await editor.closeTerminals();
  });

  scene("reviews and opens the files of another machine through the daemon", async () => {
    await box.turn("lab/first", () => box.write("far/away.txt", "over there\n"));
    await editor.press(/^lab\/first, done/, "Review Changes");
    await editor.comment("over there", "Come closer.");
    await editor.titleButton("Send Review");
    await editor.press(/^lab\/first,/, "Show Conversation");
    await editor.conversation.locator(".user").getByRole("link", { name: "far/away.txt" }).click();
    await editor.document.locator('.monaco-editor[data-uri^="agentd-file:"]', { hasText: "over there" }).waitFor();
  });

  scene("shows a plan's progress, and stops it", async () => {
    const task = (name: string, prompt: string, ...after: string[]) =>
      `[[task]]\nname = "${name}"\nagent = "trainee"\nprompt = "${prompt}"\nafter = ${JSON.stringify(after)}\n`;
    const file = box.write("release.toml", task("build", "approve make") + task("ship", "hold never", "build"));
    const stopped = assert.rejects(box.agentd("plan", "run", file));
    await editor.row("release, running · 0 of 2 done").waitFor();
    await editor.row("ship, pending").waitFor();
    await editor.sayYes();
    await editor.row("ship, running").waitFor();
    await editor.press("release, running · 1 of 2 done", "Stop Plan");
    await editor.agree("Stop");
    await editor.row("release, stopped").waitFor();
    await stopped;
  });

  scene("follows and filters 200 agents", async () => {
    const sessions = Array.from({ length: 200 }, (_, i) => box.observe(join(box.at.home, `project-${i % 10}`)));
    for (const [i, add] of sessions.entries()) add("prompt", `task ${i}`);
    await editor.shows(editor.status, "200 working");
    // The view must keep up while changes never pause.
    const churn = setInterval(() => box.observe(join(box.at.home, "busy")), 100);
    await box
      .send("api", "approve")
      .then(() => editor.row(/^Yes$/).waitFor())
      .finally(() => clearInterval(churn));
    for (const add of sessions.slice(1)) add("end", "interrupted");
    await editor.sayYes();
    await editor.shows(editor.status, /\b1 working/);
    await editor.command("agentd: Filter by State");
    await editor.pick(/^working$/, "Show which agents?");
    await eventually(async () =>
      assert.match((await editor.rowNames()).join("|"), /^project-0, 1 agent\|[^|]*observed[^|]*$/),
    );
    sessions[0]?.("reply", "The observed reply.");
    await eventually(async () => {
      await editor.menu(editor.row(/observed/), "Show Last Reply");
      await editor.tab("replied").last().waitFor();
      assert.match(await editor.document.innerText(), /The.observed.reply/);
    });
    sessions[0]?.("end", "completed");
    await push(editor.sidebar.getByRole("button", { name: "Show All States" }));
    await editor.row(/^api,/).waitFor();
  });

  scene("names the remedy for a missing binary, and recovers", async () => {
    editor.configure("Machine", { "agentd.path": "/nowhere/agentd" });
    await editor.hears(/agentd.path is .nowhere.agentd, where there is no program. Correct it or clear it./);
    await editor.shows(editor.sidebar, "agentd is not connected");
    editor.configure("Machine", {});
    await editor.row(/^api,/).waitFor();
  });
});
