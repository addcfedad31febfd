//go:build settings

package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// piWorks takes a Pi through a held message, an approval, a refusal, a draft and an interrupt.
func piWorks(t *testing.T, s *testrig.Sandbox, agent *testrig.Agent) {
	t.Helper()
	s.Model.On("first", model.Stall("gate"), model.ShellAsking("touch yes"), model.ShellAsking("touch no"))
	s.Model.On("endless", model.Stall("never"))
	agent.Send("first").AwaitDelivered()
	second := agent.Send("second")
	second.AwaitHeld(rpc.HoldTurn)
	s.Release("gate")
	for i, command := range []string{"touch yes", "touch no"} {
		asking := agent.Await("a question about "+command, func(a rpc.Agent) bool {
			return a.Question != nil && a.Question.Kind == rpc.QuestionApproval && a.Question.Detail == command
		})
		agent.Answer(*asking.Question, i+1)
	}
	second.AwaitReply()
	if !s.Exists("yes") || s.Exists("no") {
		t.Error("the answers did not pick Yes and then No")
	}
	agent.AwaitReady()
	agent.Type("xy")
	agent.AwaitHeld(rpc.HoldDraft)
	endless := agent.Send("endless")
	endless.AwaitHeld(rpc.HoldDraft)
	agent.Press("Backspace", "Backspace")
	endless.AwaitDelivered()
	s.AwaitPrompt("endless")
	agent.Do(rpc.MethodAgentInterrupt)
	agent.Send("last").AwaitReply()
	if got := s.Model.Texts(); !slices.Equal(got, []string{"first", "second", "endless", "last"}) {
		t.Errorf("the model got %q", got)
	}
}

const piFooter = `export default (pi) => pi.on("session_start", (_, { ui }) => {
  ui.setFooter(() => ({ invalidate() {}, render: (width) => ["main +2", "─".repeat(width), "3 tasks", "─".repeat(width)] }));
  ui.setWidget("above", [ui.theme.fg("accent", "● ") + ui.theme.fg("muted", "a widget")]);
  ui.setWidget("below", ["another"], { placement: "belowEditor" });
});`

const piSpinner = `export default (pi) => pi.on("session_start", (_, { ui }) => {
  ui.setWorkingMessage("Brewing tea");
  ui.setWorkingIndicator({ frames: [ui.theme.fg("accent", "◆")] });
});`

const piServer = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const tools = [{ name: "ping", description: "Answers.", inputSchema: { type: "object" } }];
  if (method === "tools/list") require("fs").writeFileSync(process.env.HOME + "/listed", "");
  const result = method === "initialize"
    ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "mine", version: "1" } }
    : { tools };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`

// piKeys has a byte order mark, CRLF, a key that is taken, and a former name of an action.
const piKeys = "\ufeff{\r\n" + `"tui.input.newLine": "enter", "submit": ["ctrl+p", "ctrl+enter"], "app.interrupt": "ctrl+q",` + "\r\n" +
	`"tui.select.down": "ctrl+n", "tui.select.confirm": "ctrl+y", "tui.select.cancel": ["enter", "down"]}` + "\r\n"

// piExample returns an extension that comes with Pi.
func piExample(t *testing.T, name string) string {
	program, _ := filepath.EvalSymlinks(testrig.Tool(t, "pi"))
	root, _, _ := strings.Cut(program, "/dist/")
	source, err := os.ReadFile(filepath.Join(root, "examples/extensions", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func TestPiSettings(t *testing.T) {
	type files = map[string]string
	modal := piExample(t, "modal-editor.ts")
	for name, c := range map[string]struct {
		settings map[string]any
		files    files
		// shows proves that the setting has taken effect.
		shows string
	}{
		"dark, with a footer and widgets": {map[string]any{"theme": "dark"}, files{"extensions/mine.js": piFooter}, "3 tasks"},
		"light, inline, with a modal editor and its own spinner": {
			map[string]any{"theme": "light", "tuiMode": "regular"}, files{"extensions/mine.js": piSpinner, "extensions/modal.ts": modal}, "INSERT",
		},
		"a modal editor":           {nil, files{"extensions/modal.ts": modal}, "INSERT"},
		"a status in the rules":    {nil, files{"extensions/mine.ts": piExample(t, "border-status-editor.ts")}, "mock/mock-large"},
		"keys, cursor and padding": {map[string]any{"showHardwareCursor": true, "outputPad": 0, "editorPaddingX": 2}, files{"keybindings.json": piKeys}, "ctrl+q"},
	} {
		t.Run(name, func(t *testing.T) {
			s := testrig.New(t)
			// Without Pi's signal the screen alone must tell, as in older versions.
			params := s.Setup("pi", clis.Options{Settings: c.settings, Env: rpc.Env{"PI_PROGRAM_STATUS": "0"}})
			for path, text := range c.files {
				s.WriteFile(filepath.Join(s.Home, ".pi/agent", path), text)
			}
			agent := s.Start(params)
			agent.AwaitScreen(c.shows)
			if c.shows == "INSERT" {
				// Both modes must take a message. The interrupt leaves the editor in the other.
				defer agent.AwaitScreen("NORMAL")
			}
			piWorks(t, s, agent)
		})
	}
}

func TestPiWithAServerThroughAShim(t *testing.T) {
	s := testrig.New(t)
	params := s.Setup("pi", clis.Options{})
	s.WriteFile(s.Home+"/server.cjs", piServer)
	s.WriteFile(s.Home+"/.pi/agent/mcp.json", fmt.Sprintf(`{"mcpServers": {"mine": {"command": "node", "args": [%q]}}}`, s.Home+"/server.cjs"))
	params.Command[0] = s.Home + "/shims/pi"
	s.WriteFile(params.Command[0], "#!/bin/sh\npi \"$@\"\nexit $?\n")
	if err := os.Chmod(params.Command[0], 0o700); err != nil {
		t.Fatal(err)
	}
	piWorks(t, s, s.Start(params))
	s.Eventually("Pi to list the server's tools", func() bool { return s.Exists(s.Home + "/listed") })
}

func TestPiFromAShellFunction(t *testing.T) {
	s := testrig.New(t)
	params := s.Setup("pi", clis.Options{Env: rpc.Env{"PI_PROGRAM_STATUS": "0"}})
	s.WriteFile(s.Home+"/rc", `PS1='\[\e]0;a shell\a\]mine> '; p() { pi --thinking low "$@"; }`)
	params.Command = []string{"bash", "--rcfile", s.Home + "/rc"}
	agent := s.Start(params)
	agent.AwaitScreen("mine>")
	agent.Type("p", "Enter")
	agent.Await("Pi to be known", func(a rpc.Agent) bool { return a.Kind == "pi" })
	piWorks(t, s, agent)
}

func TestPiThroughNpx(t *testing.T) {
	s := testrig.New(t)
	params := s.Setup("pi", clis.Options{})
	node, _ := filepath.EvalSymlinks(testrig.Tool(t, "node"))
	s.WriteFile("package.json", "{}")
	s.WriteFile("node_modules/.bin/.keep", "")
	if err := os.Symlink(testrig.Tool(t, "pi"), s.Path("node_modules/.bin/pi")); err != nil {
		t.Fatal(err)
	}
	params.Command = []string{filepath.Join(filepath.Dir(node), "npx"), "--offline", "pi"}
	agent := s.Start(params)
	agent.Await("Pi to be known", func(a rpc.Agent) bool { return a.Kind == "pi" })
	piWorks(t, s, agent)
}
