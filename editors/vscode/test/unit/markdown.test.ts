import assert from "node:assert/strict";
import { test } from "node:test";
import { Renderer } from "../../src/markdown";
import { referencesIn } from "../../src/references";

const renderer = new Renderer(({ name }) => ["src/pay.go", "my notes.md"].includes(name));
const html = (text: string, role = "agent") => renderer.entry({ id: "1", role, text, tool: "<b>" });
const attributes = (text: string, name: string) =>
  [...html(text).matchAll(new RegExp(`<a [^>]*?${name}="([^"]*)"`, "g"))].map(([, value]) =>
    value?.replaceAll("&quot;", "'"),
  );

test("nothing that an agent writes becomes a script, an image or a command", () => {
  const hostile = [
    "<script>alert(1)</script> <img src=x onerror=alert(1)> <iframe src=x>",
    "![a](https://example.com/a.png) ![b](data:image/png;base64,AA==)",
    "[a](command:agentd.start) [b](javascript:alert(1)) [c](vscode://x/y) <command:agentd.start> [d][e]\n\n[e]: COMMAND:x",
    '```"><script>\n<script>\n```\n```html\n<script>alert(1)</script>\n```',
  ].join("\n\n");
  for (const role of ["agent", "user", "tool", "note", '"><script>']) {
    assert.doesNotMatch(html(hostile, role), /<(script|img|iframe|b)\b|<a [^>]*href=/i);
  }
});

test("a link is to the web, or to a file that the agent has", () => {
  assert.deepEqual(attributes("[docs](https://example.com/a) and main.py", "href"), ["https://example.com/a"]);
  assert.deepEqual(attributes("src/pay.go:4:2, `src/pay.go`, [here](<my notes.md#L7>), [no](other.go)", "data-file"), [
    "{'name':'src/pay.go','line':4,'column':2}",
    "{'name':'src/pay.go'}",
    "{'name':'my notes.md','line':7}",
  ]);
});

test("code is highlighted in a known language, and plain in any other", () => {
  assert.match(html("```go\nreturn 1\n```"), /<span class="hljs-keyword">return/);
  assert.match(html("```nonesuch\nreturn <1>\n```"), />return &lt;1&gt;/);
});

test("a word of a megabyte is read once", { timeout: 60_000 }, () => {
  assert.deepEqual(referencesIn("a".repeat(1 << 20)), []);
});
