// Runs in a conversation's webview. It places the HTML that markdown.ts makes, and tells the extension what is pressed.

import type { Entries, FromPage, PageCommand, PageState, Status, ToPage } from "./page-messages";
import type { Reference } from "./references";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): PageState | undefined;
  setState(state: PageState): void;
};

const host = acquireVsCodeApi();
const byId = (id: string) => document.getElementById(id) as HTMLElement;
const [scroller, log] = [byId("scroller"), byId("log")];
const reply = byId("reply") as HTMLTextAreaElement;
const shown = new Map<string, HTMLElement>();
let place = host.getState()?.place;
let isSending = false;
/** Whether the end is in view, so that it stays there as the page grows. */
let follows = true;

function save(): void {
  if (place) host.setState({ place, draft: reply.value });
  reply.rows = Math.min(10, Math.max(2, reply.value.split("\n").length));
}

function showEntries({ where, entries, hasEarlier, hasLater, focus }: Entries): void {
  const fromEnd = scroller.scrollHeight - scroller.scrollTop;
  if (where === "instead") {
    shown.clear();
    log.replaceChildren();
  }
  const fresh = document.createDocumentFragment();
  for (const { id, html } of entries) {
    const entry = shown.get(id) ?? fresh.appendChild(document.createElement("article"));
    entry.innerHTML = html;
    shown.set(id, entry);
  }
  if (where === "before") log.prepend(fresh);
  else log.append(fresh);
  const wasPaging = !byId("later").hidden;
  byId("earlier").hidden = !hasEarlier;
  byId("later").hidden = !hasLater;
  byId("empty").hidden = shown.size > 0;

  const focused = shown.get(focus ?? "");
  if (focused) {
    follows = false;
    focused.classList.add("focus");
    focused.scrollIntoView({ block: "center" });
  } else if (where === "before") {
    scroller.scrollTop = scroller.scrollHeight - fromEnd;
  } else {
    follows = where === "instead" || (follows && !wasPaging);
    keepAtEnd();
  }
}

function keepAtEnd(): void {
  if (follows) scroller.scrollTop = scroller.scrollHeight;
}

function showStatus(status: Status): void {
  place = status.place;
  save();
  byId("summary").textContent = status.summary;
  byId("problem").textContent = status.problem ?? "";
  byId("pending").replaceChildren(
    ...status.pending.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
  );
  for (const button of document.querySelectorAll<HTMLElement>("[data-command]")) {
    const label = status.buttons[button.dataset.command as PageCommand];
    button.hidden = !label;
    if (label) button.textContent = label;
  }
  const form = byId("form");
  const appears = form.hidden && status.takesReply;
  // A draft stays in sight after its agent has ended.
  form.hidden = !status.takesReply && !reply.value;
  reply.placeholder = `Reply to ${place.name}. Enter sends, and Shift+Enter starts a line.`;
  if (appears && document.hasFocus()) reply.focus();
}

function send(): void {
  if (isSending || !reply.value.trim()) return;
  isSending = true;
  host.postMessage({ type: "send", text: reply.value });
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.type === "entries") showEntries(data);
  if (data.type === "status") showStatus(data);
  if (data.type !== "sent") return;
  isSending = false;
  // What has been typed since Enter stays.
  if (data.taken && reply.value.startsWith(data.text)) reply.value = reply.value.slice(data.text.length);
  follows ||= data.taken;
  save();
  keepAtEnd();
});

document.addEventListener("click", (event) => {
  const control = (event.target as Element).closest<HTMLElement>("a[href='#'], button");
  if (!control) return;
  event.preventDefault();
  const { file, turn, command } = control.dataset;
  if (file) host.postMessage({ type: "open", reference: JSON.parse(file) as Reference });
  else if (turn) host.postMessage({ type: "changes", turn: Number(turn) });
  else if (command) host.postMessage({ type: "run", command: command as PageCommand });
  else if (control.id === "earlier" || control.id === "later") host.postMessage({ type: control.id });
  else send();
});

reply.addEventListener("input", save);
reply.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    send();
  } else if (event.key === "PageUp" || event.key === "PageDown") {
    scroller.scrollBy({ top: scroller.clientHeight * (event.key === "PageUp" ? -0.9 : 0.9) });
  }
});
scroller.addEventListener("scroll", () => {
  follows = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
});
new ResizeObserver(keepAtEnd).observe(scroller);
window.addEventListener("focus", () => {
  if (document.activeElement === document.body) (byId("form").hidden ? scroller : reply).focus();
});

reply.value = host.getState()?.draft ?? "";
host.postMessage({ type: "ready" });
