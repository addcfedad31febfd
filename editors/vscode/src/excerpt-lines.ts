// The lines of an open excerpt, whose numbers in the editor are not the file's.

import * as vscode from "vscode";
import { heading, realLines } from "./excerpt";
import { about } from "./uris";

/** The file's number for each line of an excerpt, with 0 for a remark. Any other document has none. */
export function numbersOf(document: vscode.TextDocument): number[] | undefined {
  const { pair, side } = about(document.uri);
  if (!pair || document.lineAt(0).text !== heading) return undefined;
  return realLines(document.getText(), side === "before" ? "old" : "new");
}

/** The file's number, from 1, for the first of a document's lines, unless some of them are not the file's. */
export function firstInFile(document: vscode.TextDocument, first: number, last: number): number | undefined {
  const numbers = numbersOf(document)?.slice(first, last + 1) ?? [first + 1];
  return numbers.includes(0) ? undefined : numbers[0];
}

/** Sets an excerpt's remarks apart from its code, in the colour of a fold. */
export function markRemarks(): vscode.Disposable {
  const band = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.foldBackground"),
    color: new vscode.ThemeColor("descriptionForeground"),
  });
  const mark = (editors: readonly vscode.TextEditor[]) => {
    for (const editor of editors) {
      const { document } = editor;
      const remarks = numbersOf(document)?.flatMap((number, at) => (number ? [] : [document.lineAt(at).range]));
      if (remarks)
        editor.setDecorations(
          band,
          remarks.filter(({ isEmpty }) => !isEmpty),
        );
    }
  };
  mark(vscode.window.visibleTextEditors);
  return vscode.Disposable.from(band, vscode.window.onDidChangeVisibleTextEditors(mark));
}
