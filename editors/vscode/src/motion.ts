// A control that has just appeared or moved takes no click, since the click was meant for what was there before.

/** Longer than a slow double click, which takes a second. */
export const settleMs = 1200;

export const ignoredClick = "That had just appeared or moved, so the click was ignored.";

/** When some controls last appeared or moved. */
export class Motion {
  private static uncoveredAt = -Infinity;
  private at = performance.now();
  private drawings = 0;

  /** A picker or a notification has closed, and any control may have been under it. */
  static uncover(): void {
    Motion.uncoveredAt = performance.now();
  }

  stir(): void {
    this.at = performance.now();
  }

  /** A busy window may draw long after it is told to, so the wait starts only when it has caught up. */
  stirUntil(drawn: PromiseLike<unknown>): void {
    this.drawings++;
    const done = () => {
      this.drawings--;
      this.stir();
    };
    drawn.then(done, done);
  }

  /** Whether a click counts. One that does not starts the wait again, so that no run of clicks gets through. */
  takesClick(): boolean {
    if (this.drawings === 0 && performance.now() - Math.max(this.at, Motion.uncoveredAt) >= settleMs) return true;
    this.stir();
    return false;
  }
}
