import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import * as vscode from "vscode";
import { agentCommands } from "./agents";
import { Attention } from "./attention";
import { identify, locate, run } from "./binary";
import { Client, type Link } from "./client";
import { Comments } from "./comments";
import { Conversations } from "./conversations";
import { Documents } from "./documents";
import { promptLanguage } from "./drafts";
import { Files } from "./files";
import { completeMentions } from "./mentions";
import { messageCommands } from "./messages";
import { ignoredClick } from "./motion";
import { Notifier } from "./notifier";
import { Outbox } from "./outbox";
import type { Agent } from "./protocol";
import { Questions } from "./questions";
import { Reviews } from "./reviews";
import type { Target } from "./rows";
import { search } from "./search";
import { offerFixes, sourceCommands } from "./sources";
import { startCommands } from "./start";
import { Terminals } from "./terminals";
import { acts, button, busy, reporting, rowChanged, setContext, settings, tell } from "./ui";
import { undoCommands } from "./undo";
import { about } from "./uris";
import { AgentsView } from "./view";
import { worktreeCommands } from "./worktrees";

type Commands = Record<string, (target: Target) => unknown>;

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("agentd", { log: true });
  const setupOutput = vscode.window.createOutputChannel("agentd set-up", "agentd-text");
  const landingOutput = vscode.window.createOutputChannel("agentd landing", "agentd-text");
  const bundled = context.asAbsolutePath("bin/agentd");
  const binaryPath = () => locate(settings().get("path", ""), bundled, process.env.PATH ?? "");
  const client = new Client(
    async () => identify(binaryPath()),
    (line) => output.info(line),
  );
  const view = new AgentsView(client);
  const documents = new Documents(client.roster);
  const files = new Files(client);
  const terminals = new Terminals(client, files);
  const outbox = new Outbox(client, context.workspaceState);
  const questions = new Questions(client, documents, outbox);
  const conversations = new Conversations({ client, files, outbox, extension: context.extensionUri });
  const reviews = new Reviews(client, outbox, context.workspaceState);
  const comments = new Comments(client, files, (agent, text) => outbox.compose({ agent }, text));
  const attention = new Attention(terminals, conversations);
  new Notifier(client, questions, attention);

  const started = (agent: Agent, hasTask: boolean) => {
    attention.adopt(agent);
    return hasTask ? conversations.show(agent) : terminals.show(agent);
  };
  const activeDocument = () => about(vscode.window.activeTextEditor?.document.uri);
  const orDocument = (target: Target) => (target.agent ? target : activeDocument());
  /** From the palette, a command of the review loop is for the diff or the conversation in front, if there is one. */
  const inFront = (commands: Commands): Commands => {
    const shown = (target: Target) =>
      target.agent || target.lost ? target : (reviews.active ?? { agent: conversations.active });
    return Object.fromEntries(Object.entries(commands).map(([name, act]) => [name, (target) => act(shown(target))]));
  };
  const commands: Commands = {
    ...agentCommands(client, view, terminals, documents, conversations),
    ...messageCommands(client, outbox),
    ...startCommands({ client, context, setupOutput, started, keepText: (text) => outbox.compose({}, text) }),
    ...inFront({
      review: (target) => reviews.show(target),
      reviewTurn: (target) => reviews.showTurn(target),
      reviewBranch: (target) => reviews.showBranch(target),
      reviewFile: (target) => reviews.showFile(target),
      reviewMore: (target) => reviews.showNextPart(target),
      sendReview: (target) => reviews.send(target),
      acceptReview: (target) => reviews.accept(target),
      discardReview: (target) => reviews.discard(target),
      ...undoCommands(client, reviews, () => view.work.refresh()),
      ...worktreeCommands(client, reviews, landingOutput),
    }),
    reviewWholeFile: (target) => reviews.showFile(orDocument(target), true),
    showComment: (target) => comments.show(target),
    editComment: (target) => comments.edit(target),
    deleteComment: (target) => comments.delete(target),
    search: () => search(client, conversations),
    showQuestion: (target) => questions.show(target),
    answer: (target) => questions.answer(target),
    answerWithNote: (target) => questions.answer(target, true),
    accept: (target) => questions.decide(orDocument(target), true),
    refuse: (target) => questions.decide(orDocument(target), false),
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

  /** A menu passes a row's id, a title button its document, a comment's button its thread, and our own buttons a target. */
  function toTarget(args: unknown[]): Target {
    const [given] = args;
    if (args.length === 0) return {};
    const uri = given instanceof vscode.Uri ? given : (given as Partial<vscode.CommentThread> | undefined)?.uri;
    if (uri) return { ...about(uri), inTitle: uri === given };
    if (typeof given !== "string") return given ?? { lost: true };
    return view.row(given) ?? rowChanged();
  }

  /** Runs a command, unless it acts for a control that had just appeared or moved. Notifications see to their own. */
  function perform(name: string, action: (target: Target) => unknown, target: Target): unknown {
    // In the view, a key on an option only opens the picker.
    if (name === "answer" && target.id && view.isKeyed) return action({ ...target, option: undefined });
    if (!acts(name, target)) return action(target);
    const inTitle = name === "accept" || name === "refuse" || target.inTitle;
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
  for (const [name, action] of Object.entries({ ...sourceCommands(outbox), ...comments.buttons }))
    register(name, action);

  client.on("setupOutput", (text) => setupOutput.append(stripVTControlCharacters(text)));
  client.on("link", announceLink());
  client.on("link", (link) => {
    setContext("connected", link.state === "connected");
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
    landingOutput,
    files,
    conversations,
    comments,
    completeMentions((document) => outbox.recipientOf(document)),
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
