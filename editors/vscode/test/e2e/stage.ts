// One window serves many tests, in order: starting it costs more than any of them.

import assert from "node:assert/strict";
import { after, it } from "node:test";
import { Editor } from "./editor";
import { Sandbox } from "./sandbox";

type Steps = (box: Sandbox, editor: Editor) => Promise<void>;

/** SCENE is a regular expression for the names of the scenes to run. */
const wanted = new RegExp(process.env.SCENE ?? "");

/** ROUNDS repeats the scenes that can run alone, to bring out a flaky one. */
export const rounds = Number(process.env.ROUNDS ?? 1);

/** A sandbox and a window for the tests of the `describe` in which it is made. They open when a scene needs them. */
export class Stage {
  private box: Sandbox | undefined;
  private editor: Editor | undefined;
  private opened: Promise<[Sandbox, Editor]> | undefined;
  private failures = 0;

  /** `tidy` runs after each test. Without it, each goes on from where the last one ended. */
  constructor(
    private readonly name: string,
    private readonly prepare: Steps,
    private readonly tidy?: Steps,
  ) {
    after(async () => {
      await this.editor?.close();
      await this.box?.close();
    });
  }

  /** A scene of `make e2e`. */
  readonly scene = (name: string, steps: Steps): void => {
    if (!process.env.QUICK) this.quick(name, steps);
  };

  /** A scene that `make test` runs too. It is short, and does not depend on when VS Code saves, loads or lints. */
  readonly quick = (name: string, steps: Steps): void => {
    if (!wanted.test(name)) return;
    it(name, async () => {
      assert.ok(this.tidy ?? this.failures < 2, "not run: after two failures the window is past use");
      const [box, editor] = await (this.opened ??= this.open());
      await this.pictured(editor, steps(box, editor)).finally(() => this.tidy?.(box, editor));
    });
  };

  private async open(): Promise<[Sandbox, Editor]> {
    this.box = await Sandbox.open();
    this.editor = new Editor(this.box);
    await this.pictured(this.editor, this.prepare(this.box, this.editor));
    return [this.box, this.editor];
  }

  /** A failure says what the window and the daemon had, since CI keeps only the log, and leaves a picture in out/. */
  private async pictured(editor: Editor, steps: Promise<void>): Promise<void> {
    try {
      await steps;
    } catch (error) {
      const picture = `failure-${this.name}-${++this.failures}`;
      const seen = await editor.testify(picture).catch((why: unknown) => `The window cannot be read: ${String(why)}`);
      console.error(`${String(error)}\n\n${seen}`);
      throw error;
    }
  }
}
