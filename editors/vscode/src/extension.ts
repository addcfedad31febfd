import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import * as vscode from "vscode";
import { agentCommands } from "./agents";
import { identify, locate, run } from "./binary";
import { Client, type Link } from "./client";
import { Documents, targetOf } from "./documents";
import { promptLanguage } from "./drafts";
import { messageCommands } from "./messages";
import { ignoredClick } from "./motion";
import { Notifier } from "./notifier";
import { Outbox } from "./outbox";
import { Questions } from "./questions";
import type { Target } from "./rows";
import { offerFixes, sourceCommands } from "./sources";
import { startAgent } from "./start";
import { Terminals } from "./terminals";
import { acts, button, busy, reporting, rowChanged, settings, tell } from "./ui";
import { AgentsView } from "./view";

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("agentd", { log: true });
  const setupOutput = vscode.window.createOutputChannel("agentd set-up", "agentd-text");
  const bundled = context.asAbsolutePath("bin/agentd");
  const binaryPath = () => locate(settings().get("path", ""), bundled, process.env.PATH ?? "");
  const client = new Client(
    async () => identify(binaryPath()),
    (line) => output.info(line),
  );
  const view = new AgentsView(client);
  const documents = new Documents(client.roster);
  const terminals = new Terminals(client);
  const outbox = new Outbox(client, context.workspaceState);
  const questions = new Questions(client, documents, (text) => outbox.compose({}, text));
  new Notifier(client, questions);

  const shownQuestion = (target: Target) =>
    target.agent ? target : targetOf(vscode.window.activeTextEditor?.document.uri);
  const commands: Record<string, (target: Target) => unknown> = {
    ...agentCommands(client, view, terminals, documents),
    ...messageCommands(client, outbox),
    start: () => startAgent(client, terminals, setupOutput),
    showQuestion: (target) => questions.show(target),
    answer: (target) => questions.answer(target),
    answerWithNote: (target) => questions.answer(target, true),
    accept: (target) => questions.decide(shownQuestion(target), true),
    refuse: (target) => questions.decide(shownQuestion(target), false),
    enterKey: () => view.pressKey("list.select"),
    spaceKey: () => view.pressKey("list.toggleExpand"),
    filter: () => view.pickFilter(),
    showAll: () => view.setFilter("all"),
    window: () => view.pickWindow(),
    showLog: () => output.show(),
    settings: () => vscode.commands.executeCommand("workbench.action.openSettings", "agentd."),
    reconnect: () => client.connect(),
    restartDaemon: async () => {
      await busy("Restarting the daemon", run(binaryPath(), "daemon", "restart"));
      client.connect();
    },
  };

  /** A menu passes a row's id, a title button its document, and our own buttons a target. */
  function toTarget(args: unknown[]): Target {
    const [given] = args;
    if (args.length === 0) return {};
    if (given instanceof vscode.Uri) return targetOf(given);
    if (typeof given !== "string") return given ?? { lost: true };
    return view.row(given) ?? rowChanged();
  }

  /** Runs a command, unless it acts for a control that had just appeared or moved. Notifications see to their own. */
  function perform(name: string, action: (target: Target) => unknown, target: Target): unknown {
    // In the view, a key on an option only opens the picker.
    if (name === "answer" && target.id && view.isKeyed) return action({ ...target, option: undefined });
    if (!acts(name, target)) return action(target);
    const inTitle = name === "accept" || name === "refuse";
    const counts = target.id ? view.takesClick(target.id) : !inTitle || documents.titleButtons.takesClick();
    if (counts) return action(target);
    tell("Warning", ignoredClick);
    return undefined;
  }

  function register(name: string, action: (...args: never[]) => unknown): void {
    context.subscriptions.push(
      vscode.commands.registerCommand(`agentd.${name}`, (...args: never[]) => reporting(() => action(...args))),
    );
  }
  for (const [name, action] of Object.entries(commands))
    register(name, (...args) => perform(name, action, toTarget(args)));
  for (const [name, action] of Object.entries(sourceCommands(outbox))) register(name, action);

  client.on("setupOutput", (text) => setupOutput.append(stripVTControlCharacters(text)));
  client.on("link", announceLink());
  client.on("link", (link) => {
    if (link.state !== "connected") return;
    // With the bundled binary there may be no other agentd for the integrated terminal.
    if (link.binary.path === bundled) context.environmentVariableCollection.append("PATH", `:${dirname(bundled)}`);
    else context.environmentVariableCollection.clear();
  });
  context.subscriptions.push(
    client,
    view,
    documents,
    terminals,
    outbox,
    output,
    setupOutput,
    offerFixes(client.roster),
    vscode.languages.registerCodeLensProvider(promptLanguage, outbox),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("agentd.path")) client.connect();
    }),
  );
  client.connect();
}

/** Tells of a failure to connect, and once of a daemon that is not the binary's version. */
function announceLink(): (link: Link) => void {
  let warned = false;
  const restart = button("Restart Daemon", "restartDaemon");
  return (link) => {
    if (link.state === "failed") {
      const remedy = link.daemonBehind ? restart : button("Open Settings", "settings");
      tell("Error", `agentd is not connected. ${link.problem}`, remedy, button("Try Again", "reconnect"));
    } else if (link.state === "connected" && !link.daemon.capabilities["message/hold"] && !warned) {
      warned = true;
      const lacks = "it gives no notifications, shows fewer states and does not hold a message that you edit";
      tell(
        "Warning",
        `The daemon is due a restart, which stops no agent. It is older than this extension: ${lacks}.`,
        restart,
      );
    } else if (link.state === "connected" && link.daemon.version !== link.binary.version && !warned) {
      warned = true;
      const versions = `The daemon is agentd ${link.daemon.version}, and the editor has ${link.binary.version}.`;
      tell("Information", `${versions} A restart switches to the editor's, and stops no agent.`, restart);
    }
  };
}
