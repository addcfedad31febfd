// Turns a conversation's entries into HTML. Agents' text gets no script, image or command link through here.

import highlighter from "highlight.js/lib/common";
import MarkdownIt from "markdown-it";
import type { LogEntry } from "./protocol";
import { type Reference, referencesIn } from "./references";
import { joined, visible } from "./text";

/** Longer code stays plain, since highlighting it would hold up every extension. */
const mostHighlighted = 20_000;

const isWeb = (url: string) => /^(https?|mailto):/i.test(url);

export class Renderer {
  private readonly markdown = new MarkdownIt({ html: false, linkify: true, breaks: true, highlight });
  private readonly escape = this.markdown.utils.escapeHtml;

  /** `isFile` says which words become links to files. */
  constructor(private readonly isFile: (reference: Reference) => boolean) {
    const { markdown, escape } = this;
    // Otherwise main.py and README.md would be web sites.
    markdown.linkify.set({ fuzzyLink: false });
    // Every link is parsed, so that one which may not be followed still shows its words.
    markdown.validateLink = () => true;
    let isInLink = false;
    const text = (content = "") => (isInLink ? escape(content) : this.linked(content));
    const { rules } = markdown.renderer;
    rules.text = (tokens, i) => text(tokens[i]?.content);
    rules.code_inline = (tokens, i) => `<code>${text(tokens[i]?.content)}</code>`;
    rules.image = (tokens, i) => escape(`[${joined(": ", "image", tokens[i]?.content)}]`);
    rules.link_open = (tokens, i) => {
      isInLink = true;
      const url = String(tokens[i]?.attrGet("href") ?? "");
      if (isWeb(url)) return `<a href="${escape(url)}" title="${escape(url)}">`;
      const [, name = "", line] =
        /^(?:file:\/\/)?(.*?)(?:(?::|#L)(\d+)[-:L\d]*)?$/s.exec(markdown.normalizeLinkText(url)) ?? [];
      const reference = { name, line: Number(line) || undefined };
      return isFile(reference) ? this.fileLink(reference) : "<a>";
    };
    rules.link_close = () => {
      isInLink = false;
      return "</a>";
    };
  }

  entry(entry: LogEntry): string {
    const { role, tool = "", note, failed, pending, truncated, opens } = entry;
    const text = visible(entry.text) + (truncated ? " …" : "");
    const classes = joined(" ", role, note, failed && "failed", pending && "pending");
    const label = role === "tool" ? `<span class="name">${this.escape(tool)}</span> ` : "";
    // A prompt is shown as it was typed, unless it quotes code, as a review does.
    const isMarkdown = role === "agent" || (role === "user" && /^```/m.test(text));
    const body = isMarkdown ? `<div class="markdown">${this.markdown.render(text)}</div>` : label + this.linked(text);
    return `${opens ? this.heading(entry) : ""}<div class="${this.escape(classes)}">${body}</div>`;
  }

  private heading({ turn, at }: LogEntry): string {
    const time = at && new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const changes = turn ? `<a href="#" data-turn="${turn}" aria-label="Changes of turn ${turn}">Changes</a>` : "";
    return `<header><h2>${turn ? `Turn ${turn}` : "Turn"}</h2><time>${time ?? ""}</time>${changes}</header>`;
  }

  /** Plain text, with a link on each file's name. */
  private linked(text: string): string {
    let [html, done] = ["", 0];
    for (const { start, end, ...reference } of referencesIn(text).filter(this.isFile)) {
      html += `${this.escape(text.slice(done, start))}${this.fileLink(reference)}${this.escape(text.slice(start, end))}</a>`;
      done = end;
    }
    return html + this.escape(text.slice(done));
  }

  private fileLink(reference: Reference): string {
    return `<a href="#" data-file="${this.escape(JSON.stringify(reference))}">`;
  }
}

function highlight(code: string, language: string): string {
  if (code.length > mostHighlighted || !highlighter.getLanguage(language)) return "";
  return highlighter.highlight(code, { language, ignoreIllegals: true }).value;
}
