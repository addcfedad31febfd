//go:build settings

package settings

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

type geminiTable = map[string]any

// geminiWorks takes a Gemini CLI through a held message, a question answered in words, an approval and an interrupt.
func geminiWorks(t *testing.T, s *testrig.Sandbox, agent *testrig.Agent, approves bool) {
	t.Helper()
	s.Model.On("first", model.Stall("gate"), model.ShellAsking("touch yes"), model.Ask(model.Question{Text: "Which?", Options: []string{"A", "B"}}))
	s.Model.On("endless", model.Stall("never"))
	agent.Send("first").AwaitDelivered()
	endless := agent.Send("endless")
	endless.AwaitHeld(rpc.HoldTurn)
	s.Release("gate")
	asked := func(kind rpc.QuestionKind) rpc.Question {
		return *agent.Await("a question of the kind "+string(kind), func(a rpc.Agent) bool {
			return a.Question != nil && a.Question.Kind == kind && len(a.Question.Options) > 2
		}).Question
	}
	if approves {
		agent.Answer(asked(rpc.QuestionApproval), 1)
	}
	agent.AnswerWith(asked(rpc.QuestionChoice), "my own", 3)
	s.AwaitPrompt("endless")
	agent.AwaitHeld(rpc.HoldTurn)
	agent.Do(rpc.MethodAgentInterrupt)
	agent.Send("last").AwaitReply()
	told := slices.ContainsFunc(s.Model.Results(), func(r model.Result) bool { return strings.Contains(r.Text, "my own") })
	if got := s.Model.Texts(); !slices.Equal(got, []string{"first", "endless", "last"}) || !told || !s.Exists("yes") {
		t.Errorf("the model got %q and %+v", got, s.Model.Results())
	}
}

const geminiKeys = "\ufeff[\r\n// Enter is for new lines.\r\n" + `{"command": "input.newline", "key": "enter"},
	{"command": "-input.submit", "key": "enter"}, {"command": "-input.newline", "key": "ctrl+enter"},
	{"command": "input.submit", "keys": ["ctrl+y", "Ctrl+Enter"]},
	{"command": "-nav.dialog.down", "key": "down"}, {"command": "nav.dialog.down", "key": "alt+n"},
]`

const nodeMCPServer = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = method === "initialize"
    ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "mine", version: "1" } }
    : { tools: [{ name: "ping", description: "Answers.", inputSchema: { type: "object" } }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`

func TestGeminiWithOwnKeysHooksAndServerThroughAShim(t *testing.T) {
	s := testrig.New(t)
	hook := []geminiTable{{"hooks": []geminiTable{{"type": "command", "command": "touch hooked"}}}}
	params := s.Setup("gemini", clis.Options{Args: []string{"--approval-mode", "auto_edit"}, Settings: geminiTable{
		"hooks":      geminiTable{"BeforeAgent": hook, "AfterAgent": hook},
		"mcpServers": geminiTable{"mine": geminiTable{"command": "node", "args": []string{s.Home + "/server.cjs"}}},
		"ui":         geminiTable{"loadingPhrases": "all", "customWittyPhrases": []string{"Brewing tea"}, "dynamicWindowTitle": false},
	}})
	s.WriteFile(s.Home+"/server.cjs", nodeMCPServer)
	s.WriteFile(s.Home+"/.gemini/keybindings.json", geminiKeys)
	params.Command[0] = s.Home + "/shims/gemini"
	s.WriteFile(params.Command[0], "#!/bin/sh\ngemini \"$@\"\nexit $?\n")
	if err := os.Chmod(params.Command[0], 0o700); err != nil {
		t.Fatal(err)
	}
	agent := s.Start(params)
	geminiWorks(t, s, agent, true)
	agent.AwaitScreen("1 MCP server")
	if !s.Exists("hooked") {
		t.Error("the user's hook did not run")
	}
}

// The interrupt leaves insert mode, so the last message goes in in normal mode.
func TestGeminiInVimAndYoloModeFromAShellFunction(t *testing.T) {
	s := testrig.New(t)
	params := s.Setup("gemini", clis.Options{Env: rpc.Env{"COLORTERM": "truecolor"}, Settings: geminiTable{
		"general": geminiTable{"vimMode": true}, "ui": geminiTable{"showSpinner": false},
	}})
	s.WriteFile(s.Home+"/rc", `PS1='mine> '; g() { gemini --yolo "$@"; }`)
	params.Command = []string{"bash", "--rcfile", s.Home + "/rc"}
	agent := s.Start(params)
	agent.AwaitScreen("mine>")
	agent.Type("g", "Enter")
	agent.AwaitScreen("[INSERT]")
	agent.Await("Gemini CLI to be known", func(a rpc.Agent) bool { return a.Kind == "gemini" })
	geminiWorks(t, s, agent, false)
	agent.AwaitScreen("[NORMAL]")
}

func TestGeminiOnTheAlternateScreenThroughNpx(t *testing.T) {
	s := testrig.New(t)
	params := s.Setup("gemini", clis.Options{Settings: geminiTable{
		"ui": geminiTable{"useAlternateBuffer": true, "useBackgroundColor": false, "hideFooter": true},
	}})
	node, _ := filepath.EvalSymlinks(testrig.Tool(t, "node"))
	s.WriteFile("package.json", "{}")
	s.WriteFile("node_modules/.bin/.keep", "")
	if err := os.Symlink(testrig.Tool(t, "gemini"), s.Path("node_modules/.bin/gemini")); err != nil {
		t.Fatal(err)
	}
	params.Command = []string{filepath.Join(filepath.Dir(node), "npx"), "--offline", "gemini"}
	agent := s.Start(params)
	agent.Await("Gemini CLI to be known", func(a rpc.Agent) bool { return a.Kind == "gemini" })
	geminiWorks(t, s, agent, true)
}

// Gemini CLI would leave a light theme if it found the terminal dark, so that is switched off.
func TestGeminiLightThemes(t *testing.T) {
	for _, theme := range []string{"ANSI Light", "Ayu Light", "Default Light", "GitHub Light", "GitHub Light Colorblind", "Google Code", "Solarized Light", "Xcode"} {
		t.Run(theme, func(t *testing.T) {
			s := testrig.New(t)
			agent := s.StartCLI("gemini", clis.Options{Env: rpc.Env{"COLORTERM": "truecolor"}, Settings: geminiTable{
				"ui": geminiTable{"theme": theme, "autoThemeSwitching": false},
			}})
			geminiWorks(t, s, agent, true)
			agent.AwaitReady()
			agent.Type("Type your message or @path/to/file ")
			agent.AwaitHeld(rpc.HoldDraft)
			agent.Press("C-u")
			agent.SendWith(rpc.SendParams{Text: "/theme", Command: true})
			s.Eventually("the theme to be the chosen one", func() bool {
				return regexp.MustCompile(`● +\d+\. ` + strings.TrimSuffix(theme, " Light")).MatchString(agent.Peek())
			})
		})
	}
}
