// One window serves many tests, in order: starting it costs more than any of them.

import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { Editor } from "./editor";
import { Sandbox } from "./sandbox";

/** A sandbox and a window for the tests of the `describe` in which it is made. */
export class Stage {
  box!: Sandbox;
  editor!: Editor;
  private failures = 0;

  /** `tidy` runs after each test. Without it, each goes on from where the last one ended. */
  constructor(
    private readonly name: string,
    open: (box: Sandbox, editor: Editor) => Promise<void>,
    private readonly tidy?: (box: Sandbox, editor: Editor) => Promise<void>,
  ) {
    before(async () => {
      this.box = await Sandbox.open();
      this.editor = new Editor(this.box);
      await this.pictured(() => open(this.box, this.editor));
    });
    after(async () => {
      await this.editor.close();
      await this.box.close();
    });
  }

  readonly scene = (name: string, steps: (box: Sandbox, editor: Editor) => Promise<void>): void => {
    it(name, async () => {
      assert.ok(this.tidy ?? this.failures < 2, "not run: after two failures the window is past use");
      await this.pictured(() => steps(this.box, this.editor)).finally(() => this.tidy?.(this.box, this.editor));
    });
  };

  /** Leaves a picture of the window in out/ if the steps fail. */
  private async pictured(steps: () => Promise<void>): Promise<void> {
    try {
      await steps();
    } catch (error) {
      await this.editor.page.screenshot({ path: `out/failure-${this.name}-${++this.failures}.png` });
      await this.editor.page.keyboard.press("Escape");
      throw error;
    }
  }
}
