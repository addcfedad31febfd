import { Motion } from "./motion";
import type { Row } from "./rows";

/** A list of up to this many rows fits in any view, and no view shows more than a screenful. */
const [shortList, screenful] = [10, 60];

interface Place {
  /** The row's position and its buttons. */
  spot: string;
  motion: Motion;
}

/** Knows when each row of a view last appeared, moved or got other buttons. */
export class Places {
  private places = new Map<string, Place>();
  private latest = new Motion();
  private isDrawn = false;

  update(roots: Row[], isOpen: (row: Row) => boolean): void {
    const flatten = (rows: Row[]): Row[] =>
      rows.flatMap((row) => (isOpen(row) ? [row, ...flatten(row.children ?? [])] : row));
    const rows = flatten(roots);
    const earlier = this.places;
    if (this.isDrawn) this.latest = new Motion();
    this.isDrawn = false;
    // When a view that is scrolled to its end gets shorter, the rows that it shows slide down.
    const slidFrom = rows.length < earlier.size && earlier.size > shortList ? rows.length - screenful : Infinity;
    this.places = new Map(
      rows.map((row, i) => {
        const [spot, before] = [`${i} ${row.context ?? ""}`, earlier.get(row.id)];
        if (before?.spot === spot && i < slidFrom) return [row.id, before];
        this.latest.stir();
        return [row.id, { spot, motion: this.latest }];
      }),
    );
  }

  /** VS Code fetches a change some time after it is told, and then draws it. The wait counts from then. */
  fetched(drawn: Promise<void>): void {
    this.latest.stirUntil(drawn);
    this.isDrawn = true;
  }

  /** Something other than a row has moved them all. */
  shift(): void {
    for (const { motion } of this.places.values()) motion.stir();
  }

  takesClick(id: string): boolean {
    return this.places.get(id)?.motion.takesClick() ?? false;
  }
}
