import * as vscode from "vscode";
import { Conversation, type Services } from "./conversation";
import type { PageState } from "./page-messages";
import { namesFile, type Place } from "./references";
import { line } from "./text";

const viewType = "agentd.conversation";

/** One tab for each conversation, which comes back after a reload. */
export class Conversations implements vscode.WebviewPanelSerializer<PageState | undefined> {
  private readonly open = new Map<string, Conversation>();
  private readonly listeners = [
    vscode.window.registerWebviewPanelSerializer(viewType, this),
    vscode.window.onDidChangeWindowState(() => this.update()),
  ];

  constructor(private readonly services: Services) {
    services.client.roster.on("change", () => this.update());
  }

  /** The agent whose conversation is the active tab. */
  get active(): string | undefined {
    return [...this.open].find(([, { panel }]) => panel.active)?.[0];
  }

  placeOf(agent: string | undefined): Place | undefined {
    return this.open.get(agent ?? "")?.place;
  }

  /** Shows the agent that a session has become, in place of that session. */
  async replace(session: string, agent: Place): Promise<void> {
    await this.show(agent);
    if (session !== agent.id) this.open.get(session)?.panel.dispose();
  }

  isWatched(agent: string): boolean {
    return this.open.get(agent)?.isWatched ?? false;
  }

  /** Shows a conversation at the turn of that time, or else where it was left. */
  async show(place: Place, at?: string): Promise<void> {
    const create = await this.maker();
    const known = this.open.get(place.id);
    if (known) {
      known.panel.reveal();
      if (at) known.seek(at);
      return;
    }
    const options = { enableFindWidget: true, retainContextWhenHidden: true };
    create(
      vscode.window.createWebviewPanel(viewType, line(place.name, 40), vscode.ViewColumn.Active, options),
      place,
      at,
    );
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel, state: PageState | undefined): Promise<void> {
    if (!state) return void panel.dispose();
    (await this.maker())(panel, state.place);
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  /** The Markdown libraries are loaded only in a window that shows a conversation. */
  private async maker(): Promise<(panel: vscode.WebviewPanel, place: Place, at?: string) => void> {
    const { Renderer } = await import("./markdown");
    return (panel, place, at) => {
      const renderer = new Renderer((reference) => namesFile(conversation.place, reference));
      const conversation: Conversation = new Conversation(this.services, panel, place, renderer, at);
      // VS Code restores a tab only when it is shown, so by then there may be a second.
      this.open.get(place.id)?.panel.dispose();
      this.open.set(place.id, conversation);
      panel.onDidChangeViewState(() => conversation.update());
      panel.onDidDispose(() => this.open.get(place.id) === conversation && this.open.delete(place.id));
    };
  }

  private update(): void {
    for (const conversation of this.open.values()) conversation.update();
  }
}
