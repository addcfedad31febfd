// Stages a few agents, and writes out/dark.png and out/light.png.

import { join } from "node:path";
import { Editor } from "./editor";
import type { Sandbox } from "./sandbox";

const server = `package server

import "net/http"

// Routes returns the handlers of the public API.
func Routes(store *Store) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /orders", store.listOrders)
	mux.HandleFunc("POST /orders", store.addOrder)
	return mux
}
`;

async function stage(box: Sandbox, editor: Editor): Promise<void> {
  const path = box.write("routes.go", server);
  const site = join(box.at.home, "website");
  box.write(join(site, ".git/HEAD"), "ref: refs/heads/redesign\n");
  const settings = {
    "breadcrumbs.enabled": false,
    "diffEditor.renderSideBySide": false,
    "agentd.notify.finished": false,
  };
  await editor.open({ trusted: true, settings, scale: 1.5 });

  const tokens = (input: number) => ({ do: "tokens", usage: { input, output: 500 } });
  const edit = {
    do: "edit",
    path,
    old: "\treturn mux",
    text: '\tmux.HandleFunc("GET /health", store.health)\n\treturn limit(mux, 100)',
  };
  await box.script("health check", tokens(82_000), { do: "read", path }, tokens(84_000), edit);
  await box.script("flaky", tokens(41_000), { do: "read", path }, { do: "stall", gate: "never" });
  await Promise.all([
    box.start("api", "claude"),
    box.start("tests", "claude"),
    box.start("docs"),
    box.start("styles", "practice", site),
  ]);
  await box.send("api", "Add a health check and a rate limit");
  await box.send("tests", "Find out why the orders test is flaky");
  await box.send("tests", "Run the linter");
  await box.send("docs", "Describe the orders API");
  const observed = box.observe(site);
  observed("prompt", "Compress the images");

  const sash = await editor.sidebar.boundingBox();
  if (!sash) throw new Error("no side bar");
  await editor.page.mouse.move(sash.x + sash.width, 500);
  await editor.page.mouse.down();
  await editor.page.mouse.move(470, 500, { steps: 3 });
  await editor.page.mouse.up();

  await editor.row(/^tests, thinking/).waitFor();
  await editor.click(/^tests, thinking/, editor.terminal);
  await editor.shows(editor.terminal, "flaky");
  await editor.click("review the change", editor.tab("api's edit"));
  await editor.shows(editor.document, "store.health");
  for (const [file, theme, look] of [
    ["light", "Default Light Modern", "vs"],
    ["dark", "Default Dark Modern", "vs-dark"],
  ] as const) {
    editor.configure("Machine", { "workbench.colorTheme": theme });
    await editor.page.locator(`.monaco-workbench.${look}`).waitFor();
    await editor.clearNotifications();
    await editor.page.mouse.move(300, 600);
    await editor.shows(editor.activity.locator(".badge-content"), "1");
    await editor.page.screenshot({ path: `out/${file}.png` });
  }
}

void Editor.during(stage);
