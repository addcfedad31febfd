import * as vscode from "vscode";

let pending: Promise<void> | undefined;

/** Resolves when the window has dealt with all that the extension has told it in this tick. It takes requests in order. */
export function caughtUp(): Promise<void> {
  return (pending ??= new Promise((resolve) => setImmediate(resolve)).then(async () => {
    pending = undefined;
    await vscode.commands.executeCommand("noop");
  }));
}
