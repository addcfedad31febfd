import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { basename, join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { type Browser, chromium, type FrameLocator, type Locator, type Page } from "playwright-core";
import { settleMs } from "../../src/motion";
import { awaitOutput, eventually, patienceMs, Sandbox, tool } from "./sandbox";

/** What the extension says of a click on a row that had just moved, or that VS Code was fetching again. */
export const refusedClick = /That row was changing|had just appeared or moved/;

/** Takes the time that a person needs to read a control. The extension ignores a click that comes sooner. */
export const settle = () => pause(settleMs + 200);

/** Runs in the page. VS Code reads each notification out to screen readers, whether or not it has a toast. */
function overhear(): void {
  const { heard } = window as unknown as { heard: (text: string) => void };
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      if (target instanceof Element && target.matches(".monaco-alert")) heard(addedNodes[0]?.textContent ?? "");
    }
  }).observe(document, { childList: true, subtree: true });
}

/** Runs in the page. On a starved machine VS Code may draw a row folded that should start unfolded, and no test folds one. */
function keepUnfolded(): void {
  setInterval(() => {
    const unfolded = '[aria-level="1"], [aria-label*=", waiting"], [aria-label$=" message"], [aria-label$=" messages"]';
    const folded = `.customview-tree [aria-expanded="false"]:is(${unfolded}) .monaco-tl-twistie`;
    document.querySelector<HTMLElement>(folded)?.click();
  }, 5000);
}

const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "workbench.tips.enabled": false,
  // A terminal that opens or closes moves the focus at a time of its own.
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.activityBar.iconClickBehavior": "focus",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "comments.openView": "never",
  "editor.minimap.enabled": false,
  "terminal.integrated.gpuAcceleration": "off",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "extensions.autoUpdate": false,
  "extensions.autoCheckUpdates": false,
};

/** Clicks in one step. With the pointer, a redraw between press and release would lose the click. */
export async function push(target: Locator): Promise<void> {
  await target.filter({ visible: true }).dispatchEvent("click", { detail: 1 });
}

/** Real VS Code with the packaged extension: code-server, seen through Chromium. */
export class Editor {
  page!: Page;
  private url = "";
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;
  private lastClick: (() => Promise<void>) | undefined;
  /** The notifications that no test has waited for yet. */
  private heard = "";

  constructor(private readonly sandbox: Sandbox) {}

  /** Lends a sandbox and an editor that has yet to be opened, and closes both. */
  static async during(use: (sandbox: Sandbox, editor: Editor) => Promise<void>): Promise<void> {
    const sandbox = await Sandbox.open();
    const editor = new Editor(sandbox);
    try {
      await use(sandbox, editor);
    } catch (error) {
      console.error(await editor.testify("failure").catch(String));
      throw error;
    } finally {
      await editor.close();
      await sandbox.close();
    }
  }

  async open(options: { trusted?: boolean; settings?: object; scale?: number } = {}): Promise<void> {
    const { root, work, env } = this.sandbox.at;
    this.configure("User", { ...quietSettings, ...options.settings });
    this.configure("Machine", {});
    const keys = [{ key: "f9", command: "agentd.accept" }];
    this.sandbox.write(join(root, "data/User/keybindings.json"), JSON.stringify(keys));
    // VS Code takes its PATH from a login shell, which would put the machine's own in place of the sandbox's.
    this.sandbox.write(join(this.sandbox.at.home, ".profile"), `PATH=${env.PATH}\n`);
    const flags = ["--user-data-dir", join(root, "data"), "--extensions-dir", join(root, "extensions")];
    const serve = async () => {
      await this.sandbox.exec(tool("code-server"), ...flags, "--install-extension", resolve("out/test.vsix"));
      flags.push("--disable-telemetry", "--disable-update-check", "--auth", "none", "--bind-addr", "127.0.0.1:0");
      if (options.trusted) flags.push("--disable-workspace-trust");
      this.server = spawn(tool("code-server"), [...flags, work], {
        env: { ...env, EXTENSIONS_GALLERY: "{}" },
        cwd: work,
        detached: true,
        stdio: ["ignore", "pipe", "ignore"],
      });
      this.url = await awaitOutput(this.server, /http:\/\/127\.0\.0\.1:\d+/);
    };
    const browse = async () => {
      const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
      this.browser = await chromium.launch({ executablePath: tool("chromium"), args });
      this.page = await this.browser.newPage({
        viewport: { width: 1280, height: 800 },
        deviceScaleFactor: options.scale,
      });
      this.page.setDefaultTimeout(patienceMs);
      await this.page.addInitScript(keepUnfolded);
      // If a click that is made again fails, so does the wait for its effect.
      await this.page.exposeFunction("heard", (text: string) => {
        this.heard += `${text}\n`;
        if (refusedClick.test(text)) settle().then(this.lastClick).catch(console.error);
      });
      await this.page.addInitScript(overhear);
    };
    for (const result of await Promise.allSettled([serve(), browse()]))
      if (result.status === "rejected") throw result.reason;
    await this.visit();
    await this.showAgents();
  }

  async close(): Promise<void> {
    await this.browser?.close();
    if (!this.server?.pid || this.server.exitCode !== null) return;
    this.sandbox.signal(this.server.pid, "SIGKILL", true);
    await once(this.server, "exit");
  }

  /** Loads the window, and waits for the extension. */
  async visit(): Promise<void> {
    await this.page.goto(this.url, { timeout: 3 * patienceMs });
    await this.status.waitFor({ timeout: 3 * patienceMs });
  }

  /** VS Code keeps unsaved text through a reload only once it has made a backup, a while after the last key. */
  async reload(...unsaved: string[]): Promise<void> {
    const backups = join(this.sandbox.at.root, "data/User/Backups");
    for (const text of unsaved) await eventually(() => this.sandbox.exec("grep", "-rqF", text, backups));
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    await this.status.waitFor({ timeout: 3 * patienceMs });
  }

  /** Closes whatever a test has left open. */
  async reset(): Promise<void> {
    this.lastClick = undefined;
    await this.page.keyboard.press("Escape");
    await this.shows(this.sidebar, "No agents yet");
    await this.page.evaluate(() => {
      // The button toggles, so it is pressed only while the panel shows.
      const close = document.querySelector<HTMLElement>(".part.panel .codicon-panel-close");
      if (close?.checkVisibility({ visibilityProperty: true }) && close.offsetHeight > 0) close.click();
    });
    for (const tabs = this.tab(""); (await tabs.count()) > 0;) {
      const open = await tabs.count();
      await this.command("View: Revert and Close Editor");
      await eventually(async () => assert.ok((await tabs.count()) < open));
    }
    await this.clearNotifications();
    this.heard = "";
  }

  /** Keeps a picture in out/, for a person to look at. */
  async photograph(name: string): Promise<void> {
    await this.page.screenshot({ path: `out/${name}.png` });
  }

  /** Describes the window, the agents and the extension's log after a failure, and closes what covers the window. */
  async testify(picture: string): Promise<string> {
    const { sandbox, page } = this;
    const text = async (where: Locator) => (await where.filter({ visible: true }).allInnerTexts()).join("\n");
    const logs = ["-name", "agentd.log", "-o", "-name", "remoteexthost.log"];
    const tails = [join(sandbox.at.root, "data/logs"), "(", ...logs, ")", "-exec", "tail", "-qn4", "{}", "+"];
    const parts = {
      Rows: this.rowNames().then((names) => names.join("\n")),
      Editors: text(page.locator(".part.editor")),
      Panel: text(page.locator(".part.panel")),
      "Picker or dialog": text(this.picker.or(page.getByRole("dialog"))),
      Notifications: Promise.resolve(this.heard),
      "Status bar": text(page.locator(".statusbar-item")).then((items) => items.replace(/\s*\n\s*/g, " | ")),
      "agentd list": sandbox.exec(sandbox.at.agentd, "list"),
      Logs: sandbox.exec("find", ...tails),
    };
    const said = Object.entries(parts).map(async ([name, part]) => `--- ${name}\n${await part.catch(String)}`);
    const report = (await Promise.all(said)).join("\n");
    await this.photograph(picture);
    await page.keyboard.press("Escape");
    return `${report}\n--- Picture: out/${picture}.png`;
  }

  configure(scope: "User" | "Machine", settings: object): void {
    this.sandbox.write(join(this.sandbox.at.root, "data", scope, "settings.json"), JSON.stringify(settings));
  }

  get status(): Locator {
    return this.page.locator('.statusbar-item[aria-label^="agentd:"]');
  }

  get sidebar(): Locator {
    return this.page.locator(".part.sidebar");
  }

  get activity(): Locator {
    return this.page.locator(".activitybar").getByRole("tab", { name: /^Agents/ });
  }

  async showAgents(): Promise<void> {
    await eventually(async () => {
      if (await this.sidebar.locator(".title-label", { hasText: /^Agents/i }).isVisible()) return;
      await this.activity.click();
      assert.fail("the side bar does not show the agents");
    });
  }

  /** A row of a view, by its label and description: "api, idle · main". */
  row(name: RegExp | string): Locator {
    return this.sidebar.getByRole("treeitem", { name }).first();
  }

  async rowNames(): Promise<string[]> {
    return this.sidebar
      .getByRole("tree")
      .first()
      .getByRole("treeitem")
      .evaluateAll((rows) =>
        rows.sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index)).map((row) => row.ariaLabel ?? ""),
      );
  }

  /** Clicks in a view, and like a person does so again whenever that is refused. */
  private async insist(click: () => Promise<void>): Promise<void> {
    this.lastClick = click;
    await click();
  }

  /** Clicks a row until that has its effect. VS Code loses a click on a row that it is fetching again. */
  async click(name: RegExp | string, effect: Locator, state: "visible" | "detached" = "visible"): Promise<void> {
    const timeout = 5000;
    this.lastClick = undefined;
    await push(this.row(name));
    await eventually(() =>
      effect.waitFor({ state, timeout }).catch(async (error: unknown) => {
        await this.row(name).dispatchEvent("click", { detail: 1 }, { timeout });
        throw error;
      }),
    );
  }

  async unfold(name: RegExp | string): Promise<void> {
    await eventually(async () => {
      if ((await this.row(name).getAttribute("aria-expanded")) === "false")
        await push(this.row(name).locator(".monaco-tl-twistie"));
      await this.row(name).and(this.page.locator('[aria-expanded="true"]')).waitFor({ timeout: 5000 });
    });
  }

  /** Presses a button that acts at once, after reading it. */
  async insistOn(button: Locator): Promise<void> {
    await button.waitFor();
    await settle();
    await this.insist(() => push(button));
  }

  /** Clicks the Yes of the one open question. */
  async sayYes(): Promise<void> {
    await this.row(/^Yes$/).waitFor();
    await settle();
    await this.click(/^Yes$/, this.row(/^Yes$/), "detached");
  }

  /** Presses one of the buttons that a row shows under the pointer. */
  async press(name: RegExp | string, button: string): Promise<void> {
    await this.row(name).waitFor();
    if (/^(Interrupt|Cancel|Retry|Resume|Send Now)/.test(button)) await settle();
    await this.insist(() =>
      this.row(name).getByRole("button", { name: button, includeHidden: true }).dispatchEvent("click"),
    );
  }

  /** Takes an item of a row's menu. A menu closes whenever the focus moves, so it is opened until that is done. */
  menu(row: Locator, name: string): Promise<void> {
    const choose = (item: Element) => {
      // A menu ignores clicks for a moment after it opens, but not keys.
      item.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- It is what VS Code reads.
      item.dispatchEvent(new KeyboardEvent("keydown", { keyCode: 13, bubbles: true }));
      if (item.isConnected) throw new Error("the menu did not take Enter");
    };
    return this.insist(() =>
      eventually(async () => {
        await row.dispatchEvent("contextmenu");
        await this.page.getByRole("menuitem", { name }).evaluate(choose, undefined, { timeout: 2000 });
      }),
    );
  }

  async command(title: string): Promise<void> {
    // A webview passes keys on late, or not at all while it loads.
    await this.page.evaluate(
      () => document.activeElement instanceof HTMLIFrameElement && document.activeElement.blur(),
    );
    await this.page.keyboard.press("F1");
    await this.input.fill(`>${title}`);
    // One command's title may begin with another's.
    await this.pick(new RegExp(`^${title}(…|\\.{3})?$`));
  }

  get picker(): Locator {
    return this.page.locator(".quick-input-widget");
  }

  get input(): Locator {
    return this.picker.locator(".quick-input-box input");
  }

  async pick(label: string | RegExp, title?: string): Promise<void> {
    if (title) await this.awaitTitle(title);
    await push(this.picker.locator(".quick-input-list .label-name", { hasText: label }).first());
  }

  /** Picks an option of a question, after reading it. */
  async answer(label: string, title: string): Promise<void> {
    await this.awaitTitle(title);
    await settle();
    await this.pick(label);
  }

  /** Fills the input box that has this title. */
  async enter(title: string, text: string): Promise<void> {
    await this.awaitTitle(title);
    await this.input.fill(text);
    await this.input.press("Enter");
  }

  async awaitTitle(title: string): Promise<void> {
    await this.picker.locator(".quick-input-title", { hasText: title }).waitFor();
  }

  private get centre(): Locator {
    return this.page.locator(".notifications-center");
  }

  private async showCentre(): Promise<void> {
    if (await this.centre.isVisible()) return;
    await push(this.page.locator('[id="status.notifications"] a'));
    await this.centre.waitFor();
  }

  /** A notification in the centre, where it stays; a toast would go by itself. */
  async notification(text: string | RegExp): Promise<Locator> {
    const found = this.centre.locator(".notification-list-item", { hasText: text }).first();
    await eventually(async () => {
      await this.showCentre();
      assert.ok(await found.isVisible(), `no notification ${String(text)} among ${await this.centre.innerText()}`);
    });
    return found;
  }

  /** Waits for a new notification, and gives all that have come since the last such wait. */
  async hears(text: RegExp): Promise<string> {
    await eventually(() => assert.match(this.heard, text));
    const { heard } = this;
    this.heard = "";
    return heard;
  }

  /** Presses a notification's button, after reading it. */
  async respond(text: string, button: string): Promise<void> {
    await this.notification(text);
    await settle();
    await this.insist(async () => push((await this.notification(text)).getByRole("button", { name: button })));
  }

  /** The command may run late, and would then clear the next notification too. The centre closes once it has run. */
  async clearNotifications(): Promise<void> {
    await this.showCentre();
    await this.command("Notifications: Clear All Notifications");
    await this.centre.waitFor({ state: "hidden" });
  }

  /** Takes a quick fix that opens a picker. VS Code drops its menu of fixes whenever it works them out again. */
  async quickFix(title: string): Promise<void> {
    const effect = this.picker.locator(".quick-input-title", { hasText: "To which agent?" });
    const timeout = 5000;
    await eventually(async () => {
      if (await effect.isVisible()) return;
      // The light bulb is in the text or in the gutter, as room allows, and may be out of date. The key asks afresh.
      await this.page.keyboard.press("ControlOrMeta+.");
      await this.page
        .locator(".action-widget .monaco-list-row", { hasText: title })
        .dispatchEvent("click", {}, { timeout });
      await effect.waitFor({ timeout });
    });
  }

  async titleButton(name: string): Promise<void> {
    const button = this.page.locator(".editor-actions").getByRole("button", { name });
    await button.waitFor();
    if (/^(Accept|Refuse|Send Review)/.test(name)) await settle();
    await this.insist(() => push(button));
  }

  /** Presses a key that answers what the editor shows, after reading that. */
  async key(name: string): Promise<void> {
    await settle();
    await this.insist(() => this.page.keyboard.press(name));
  }

  /** Ctrl-clicks a word of the terminal's row that has this text, until that has its effect. */
  async followLink(row: string, word: string, effect: Locator): Promise<void> {
    const spotOf = (element: Element, word: string) => {
      const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (texts.nextNode() && !texts.currentNode.textContent?.includes(word));
      const range = new Range();
      const start = texts.currentNode.textContent?.indexOf(word) ?? 0;
      range.setStart(texts.currentNode, start);
      range.setEnd(texts.currentNode, start + 1);
      const { x, y } = range.getBoundingClientRect();
      return { x: x + 3, y: y + 5 };
    };
    await eventually(async () => {
      const { x, y } = await this.terminal.locator("> div", { hasText: row }).last().evaluate(spotOf, word);
      await this.page.mouse.move(x, y - 40);
      await this.page.mouse.move(x, y);
      await this.page.keyboard.down("ControlOrMeta");
      await this.page.mouse.click(x, y, { delay: 100 });
      await this.page.keyboard.up("ControlOrMeta");
      await effect.waitFor({ timeout: 1000 });
    });
  }

  async agree(button: string | RegExp): Promise<void> {
    await this.dialog.getByRole("button", { name: button, exact: true }).click();
  }

  get dialog(): Locator {
    return this.page.locator(".monaco-dialog-box");
  }

  /** The page of the webview in front. */
  get conversation(): FrameLocator {
    return this.page
      .locator("iframe.webview.ready")
      .filter({ visible: true })
      .contentFrame()
      .frameLocator("#active-frame");
  }

  diffSide(side: "original" | "modified"): Locator {
    return this.document.locator(`.editor.${side}`);
  }

  /** Comments on the new line that has this code, from the gutter. */
  async comment(code: string, text: string): Promise<void> {
    await this.dragForComment(code, code);
    await this.submitComment(text);
    await this.shows(this.document.locator(".review-widget .comment-body"), text);
  }

  /** Drags in the gutter from the new line that has one code to that with another, which opens a comment's box. */
  async dragForComment(from: string, to: string): Promise<void> {
    const side = this.diffSide("modified");
    const timeout = 5000;
    // The gutter takes comments only once VS Code has asked the extension where they may go.
    await eventually(async () => {
      if (await this.commentBox.isVisible()) return;
      const row = (hasText: string) => side.locator(".view-lines:not(.line-delete) > .view-line", { hasText }).first();
      await row(from).hover({ position: { x: 40, y: 8 }, timeout });
      const [top, bottom] = await Promise.all([from, to].map((code) => row(code).boundingBox()));
      const { x = NaN } = (await side.locator(".comment-range-glyph").first().boundingBox({ timeout })) ?? {};
      await this.page.mouse.move(x + 2, (top?.y ?? NaN) + 8);
      await this.page.mouse.down();
      await this.page.mouse.move(x + 2, (bottom?.y ?? NaN) + 8);
      await this.page.mouse.up();
      await this.commentBox.waitFor({ timeout });
    });
  }

  private get commentBox(): Locator {
    return this.document.locator(".review-widget .monaco-editor").filter({ visible: true });
  }

  /** Adds to the text of the comment that is being written, and saves it. */
  async submitComment(text: string): Promise<void> {
    await this.commentBox.getByRole("textbox").focus();
    await this.page.keyboard.insertText(text);
    await this.shows(this.commentBox, text);
    await push(this.document.locator(".monaco-button:not(.disabled)", { hasText: /^(Add|Save) Comment/ }));
    await this.commentBox.waitFor({ state: "detached" });
  }

  async openFile(name: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.input.fill(join(this.sandbox.at.work, name));
    await this.pick(basename(name));
    await this.awaitFocusIn(name);
  }

  /** A tab shows before its editor takes keys. */
  private async awaitFocusIn(file: string): Promise<void> {
    await this.document.locator(`.monaco-editor.focused[data-uri$="/${file}"] .view-line`).first().waitFor();
  }

  /** Types into the editor that is opening, once it takes keys. */
  async type(text: string): Promise<void> {
    await this.document.locator(".monaco-editor.focused .view-line").first().waitFor();
    await this.page.keyboard.insertText(text);
    await this.shows(this.document, text.trim());
  }

  /** Starts agents, and waits until the extension knows of them: the daemon's word that they are ready comes sooner. */
  async meet(...names: string[]): Promise<void> {
    await Promise.all(names.map((name) => this.sandbox.start(name)));
    for (const name of names) await this.row(new RegExp(`^${name}, idle`)).waitFor();
  }

  async closeTerminals(): Promise<void> {
    await this.command("Terminal: Kill All Terminals");
    await this.awaitNoTerminal();
  }

  async awaitNoTerminal(): Promise<void> {
    await this.terminal.waitFor({ state: "hidden" });
  }

  tab(name: string): Locator {
    return this.page.locator(".tabs-container .tab", { hasText: name });
  }

  get document(): Locator {
    return this.page.locator(".editor-instance");
  }

  get terminal(): Locator {
    return this.page.locator(".terminal-wrapper.active .xterm-rows");
  }

  /** Waits until an element shows a text. */
  async shows(where: Locator, text: string | RegExp): Promise<void> {
    await eventually(async () => {
      const shown = (await where.allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
      assert.ok(
        typeof text === "string" ? shown.includes(text) : text.test(shown),
        `${String(text)} is not in: ${shown}`,
      );
    });
  }
}
