// Pickers whose choice cannot be taken back. They may open under the fingers or the pointer.

import * as vscode from "vscode";
import { Motion } from "./motion";
import { caughtUp } from "./window";

export interface Choice extends vscode.QuickPickItem {
  /** The row only says something, so it may be taken at any time. */
  harmless?: boolean;
}

export interface Choosing<T> {
  title: string;
  items: T[];
  placeholder?: string;
  /** Rows are ticked, starting with those that are `picked`. */
  many?: boolean;
  /** Typed text narrows the list. Otherwise it chooses nothing. */
  filters?: boolean;
  /** Gives the one row that stands in for all others while there is typed text. */
  typed?: (text: string) => T;
}

const refusals = {
  early: "That came too soon after this list opened or changed, so it was ignored. Choose again.",
  typed: "Typed text answers nothing. Click an option, or use the arrow keys and Enter.",
  empty: "Nothing is ticked, so nothing was answered.",
};

/** Gives the rows that a person chose on purpose, and says why when it ignores a click or Enter. */
export function choose<T extends Choice>({ title, items, placeholder, many = false, filters, typed }: Choosing<T>) {
  const picker = vscode.window.createQuickPick<T>();
  const motion = new Motion();
  Object.assign(picker, { title, placeholder, canSelectMany: many, ignoreFocusOut: true, matchOnDetail: filters });
  picker.items = items;
  if (many) picker.selectedItems = items.filter((item) => item.picked);

  function refusal(): string | undefined {
    if (picker.value && !filters && !typed) return refusals.typed;
    if (picker.selectedItems.length === 0) return many ? refusals.empty : undefined;
    return picker.selectedItems.every((item) => item.harmless) || motion.takesClick() ? undefined : refusals.early;
  }

  return new Promise<readonly T[] | undefined>((resolve) => {
    picker.onDidChangeValue((text) => {
      if (typed) picker.items = text.trim() ? [{ ...typed(text), alwaysShow: true }] : items;
      else if (!filters) motion.stir();
    });
    picker.onDidAccept(() => {
      const why = refusal();
      if (why) {
        motion.stir();
        picker.placeholder = why;
        if (typed && picker.value) {
          picker.title = why;
          return;
        }
        picker.value = "";
        // Otherwise the next Enter would take the row that the text or the click had reached.
        if (!many) picker.activeItems = items.slice(0, 1);
      } else if (picker.selectedItems.length > 0) {
        resolve(picker.selectedItems);
        picker.hide();
      }
    });
    picker.onDidHide(() => {
      Motion.uncover();
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
    motion.stirUntil(caughtUp());
  });
}
