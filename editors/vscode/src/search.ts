// A quick pick over all conversations, which the daemon searches as the person types.

import { basename } from "node:path";
import * as vscode from "vscode";
import type { Client } from "./client";
import type { Conversations } from "./conversations";
import { isLive } from "./describe";
import { type IndexProgress, messageOf, type SearchHit } from "./protocol";
import type { Place } from "./references";
import { joined, line } from "./text";
import { listedAsGiven, reporting } from "./ui";

interface Item extends vscode.QuickPickItem {
  place?: Place;
  at?: string;
}

const title = "Search conversations";
const typingPauseMs = 120;
const icons: Record<string, string> = { user: "account", agent: "hubot" };
const resume = { iconPath: new vscode.ThemeIcon("debug-restart"), tooltip: "Resume" };

export async function search(client: Client, conversations: Conversations): Promise<void> {
  const { hosts } = await client.call("host/list", {});
  const machines = [undefined, ...hosts.filter(({ connected }) => connected).map(({ name }) => name)];
  const picker = listedAsGiven(vscode.window.createQuickPick<Item>());
  Object.assign(picker, { title, placeholder: "Words from a prompt, a reply or a title" });

  function itemOf(hit: SearchHit, host: string | undefined): Item {
    const agent = client.roster.agent(hit.agent);
    const name = agent?.managed ? agent.name : (hit.formerName ?? hit.title ?? hit.kind);
    const date = hit.at && new Date(hit.at).toLocaleDateString(undefined, { dateStyle: "medium" });
    return {
      place: { id: hit.agent, name, host, cwd: hit.cwd },
      at: hit.at,
      label: line(hit.snippet),
      detail: line(joined(" · ", name, joined(":", host, hit.cwd && basename(hit.cwd)), date)),
      iconPath: new vscode.ThemeIcon(icons[hit.role] ?? "tag"),
      buttons: agent && isLive(agent) ? [] : [resume],
      alwaysShow: true,
    };
  }

  const note = (text: string): Item => ({ label: line(text), alwaysShow: true });

  /** Each machine's hits are shown as they come, so that a slow one holds up no other. */
  async function find(query: string, cancel: vscode.CancellationToken): Promise<void> {
    const found: Item[][] = machines.map(() => []);
    const asking = machines.map(async (host, i) => {
      found[i] = await client.call("session/search", { query, host, limit: 50 }, cancel).then(
        ({ hits, more }) => [
          ...hits.map((hit) => itemOf(hit, host)),
          ...(more ? [note("Add a word to see others")] : []),
        ],
        (error: unknown) => [note(joined(": ", host, messageOf(error)))],
      );
      if (!cancel.isCancellationRequested) picker.items = found.flat();
    });
    await Promise.all(asking);
    if (cancel.isCancellationRequested) return;
    Object.assign(picker, { title, busy: false });
    if (picker.items.length === 0) picker.items = [note("No conversation has these words")];
  }

  let due: NodeJS.Timeout | undefined;
  let running = new vscode.CancellationTokenSource();
  const stop = () => {
    clearTimeout(due);
    running.cancel();
  };
  picker.onDidChangeValue((query) => {
    stop();
    const { token } = (running = new vscode.CancellationTokenSource());
    picker.busy = query.trim() !== "";
    if (picker.busy) due = setTimeout(() => void find(query, token), typingPauseMs);
    else picker.items = [];
  });
  const open = async ({ place, at }: Item = note(""), resumes = false) => {
    if (!place) return;
    picker.hide();
    await conversations.show(place, at);
    if (resumes) await vscode.commands.executeCommand("agentd.resume", { agent: place.id });
  };
  picker.onDidAccept(() => reporting(() => open(picker.selectedItems[0])));
  picker.onDidTriggerItemButton(({ item }) => reporting(() => open(item, true)));
  const showProgress = ({ done, total }: IndexProgress) => {
    picker.title = `${title} (indexing, ${Math.floor((100 * done) / (total || 1))}%)`;
  };
  client.on("indexProgress", showProgress);
  picker.onDidHide(() => {
    stop();
    client.off("indexProgress", showProgress);
    picker.dispose();
  });
  picker.show();
}
