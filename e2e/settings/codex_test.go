//go:build settings

package settings

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func codexTUI(tui aca.Table) clis.Options { return clis.Options{Settings: aca.Table{"tui": tui}} }

// codexWorks takes a Codex through a held message, an approval if it asks, and an interrupt.
func codexWorks(t *testing.T, s *testrig.Sandbox, agent *testrig.Agent, asks bool) {
	t.Helper()
	steps := []model.Step{model.Stall("gate")}
	if asks {
		steps = append(steps, model.ShellAsking("touch yes"))
	}
	s.Model.On("first", steps...)
	s.Model.On("endless", model.Stall("never"))
	agent.Send("first").AwaitDelivered()
	second := agent.Send("second")
	second.AwaitHeld(rpc.HoldTurn)
	s.Release("gate")
	if asks {
		agent.Answer(agent.AwaitQuestion(), 1)
	}
	second.AwaitReply()
	agent.Send("endless").AwaitDelivered()
	s.AwaitPrompt("endless")
	agent.Do(rpc.MethodAgentInterrupt)
	agent.Send("last").AwaitReply()
	if got := s.Model.Texts(); !slices.Equal(got, []string{"first", "second", "endless", "last"}) || s.Exists("yes") != asks {
		t.Errorf("the model got %q, and the command ran: %v", got, s.Exists("yes"))
	}
}

func TestCodexSettings(t *testing.T) {
	longLine := []string{"current-dir", "git-branch", "codex-version", "context-remaining", "thread-id", "model-with-reasoning", "used-tokens"}
	for name, c := range map[string]struct {
		options clis.Options
		asks    bool
	}{
		"a long status line": {codexTUI(aca.Table{"status_line": longLine}), true},
		"no animations":      {codexTUI(aca.Table{"animations": false, "status_line": []string{"git-branch"}}), true},
		"read only":          {clis.Options{Args: []string{"--sandbox", "read-only"}}, true},
		"never asking":       {clis.Options{Args: []string{"--ask-for-approval", "never"}}, false},
		"full access":        {clis.Options{Args: []string{"--sandbox", "danger-full-access"}}, false},
		"approve for me":     {clis.Options{Args: []string{"--approve-for-me"}}, false},
		"a mute MCP server": {clis.Options{Settings: aca.Table{"mcp_servers": aca.Table{
			"mute": aca.Table{"command": "sleep", "args": []string{"5"}, "startup_timeout_sec": 2},
		}}}, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := testrig.New(t)
			codexWorks(t, s, s.StartCLI("codex", c.options), c.asks)
		})
	}
}

// Codex has no setting for its spinner's words: they are the model's. In a shell, agentd adds no title that could tell of the turn.
func TestCodexSpinnerWords(t *testing.T) {
	for name, tui := range map[string]aca.Table{"animated": {}, "still": {"animations": false}} {
		t.Run(name, func(t *testing.T) {
			s := testrig.New(t)
			tui["terminal_title"] = []string{"project"}
			params := s.Setup("codex", codexTUI(tui))
			params.Env["AGENTD_PROGRAM_STATUS"] = "0"
			agent := s.Start(rpc.StartParams{Command: []string{"bash", "--norc"}, Env: params.Env, Cols: 60, Rows: 24})
			agent.AwaitHeld(rpc.HoldShell)
			agent.Type("codex --no-daemon", "Enter")
			agent.AwaitReady()
			for i, words := range []string{"Ready", "考え中", "Would you like to go on?", "Weighing" + strings.Repeat(" it", 30)} {
				prompt := "thought " + strconv.Itoa(i)
				s.Model.On(prompt, model.Think(words), model.Stall(prompt))
				agent.Send(prompt).AwaitDelivered()
				agent.AwaitScreen(strings.Fields(words)[0])
				s.Eventually("a turn on the screen", func() bool { return strings.Contains(s.Run("explain", agent.Name), "the screen shows a turn") })
				next := agent.Send("next")
				next.AwaitHeld(rpc.HoldTurn)
				s.Release(prompt)
				next.AwaitReply()
			}
		})
	}
}

func TestCodexKeymap(t *testing.T) {
	s := testrig.New(t)
	agent := s.StartCLI("codex", codexTUI(aca.Table{"keymap": aca.Table{
		"composer": aca.Table{"submit": "ctrl-enter"},
		"editor":   aca.Table{"insert_newline": []string{"enter"}, "delete_backward": "f6", "delete_forward": "f7"},
		"chat":     aca.Table{"interrupt_turn": "f12"},
		"list":     aca.Table{"accept": "f9", "move_down": "f10"},
	}}))
	codexWorks(t, s, agent, true)
	codexClears(t, s, agent)
	agent.Press("S-Tab")
	agent.AwaitScreen("Plan mode")
	asking := agent.Send("[[ask Which?|Left|Right]]")
	agent.AnswerWith(agent.AwaitQuestion(), "a note", 2)
	asking.AwaitReply()
	if told := s.Model.Results(); !strings.Contains(told[len(told)-1].Text, `"Right","user_note: a note"`) {
		t.Errorf("the model was told %+v", told)
	}
}

// codexClears has Codex refuse a command, which must then leave the box.
func codexClears(t *testing.T, s *testrig.Sandbox, agent *testrig.Agent) {
	t.Helper()
	refused := agent.SendWith(rpc.SendParams{Text: "/nosuch thing", Command: true})
	s.Eventually("the command to fail", func() bool { return refused.Get().Status == rpc.StatusFailed })
	agent.Do(rpc.MethodAgentContinue)
	agent.AwaitReady()
}

func TestCodexVim(t *testing.T) {
	s := testrig.New(t)
	agent := s.StartCLI("codex", codexTUI(aca.Table{"vim_mode_default": true}))
	codexWorks(t, s, agent, true)
	agent.AwaitScreen("INSERT")
	agent.Press("Escape")
	agent.AwaitScreen("NORMAL")
	codexClears(t, s, agent)
	agent.Send("dd in normal mode").AwaitReply()
}

func TestCodexHooks(t *testing.T) {
	s := testrig.New(t)
	hook := func(command string) []aca.Table {
		return []aca.Table{{"hooks": []aca.Table{{"type": "command", "command": command}}}}
	}
	agent := s.StartCLI("codex", clis.Options{Settings: aca.Table{"hooks": aca.Table{
		"UserPromptSubmit": hook("sleep 1"), "Stop": hook("sleep 1; touch hooked"),
	}}})
	review := agent.AwaitQuestion()
	agent.Answer(review, 1+slices.IndexFunc(review.Options, func(o rpc.Option) bool { return strings.HasPrefix(o.Label, "Trust all") }))
	codexWorks(t, s, agent, true)
	if !s.Exists("hooked") {
		t.Error("the hook did not run")
	}
}

func TestCodexThemes(t *testing.T) {
	s := testrig.New(t)
	agent := s.StartCLI("codex", clis.Options{Env: rpc.Env{"COLORTERM": "truecolor"}})
	selected := func() string {
		return regexp.MustCompile(`(?m)^› \S+`).FindString(agent.Peek()[max(0, strings.Index(agent.Peek(), "to filter")):])
	}
	for seen := map[string]bool{}; ; {
		agent.SendWith(rpc.SendParams{Text: "/theme", Command: true}).AwaitDelivered()
		agent.AwaitScreen("to filter")
		agent.AwaitHeld(rpc.HoldUnknown)
		theme := selected()
		if seen[theme] {
			t.Logf("%d themes", len(seen))
			return
		}
		seen[theme] = true
		agent.Press("Down")
		s.Eventually("the next theme", func() bool { return selected() != theme })
		agent.Press("Enter")
		agent.Send("hello").AwaitReply()
	}
}

func TestCodexLaunchers(t *testing.T) {
	for _, way := range []string{"npx", "a shim", "a function"} {
		t.Run(way, func(t *testing.T) {
			s := testrig.New(t)
			params := s.Setup("codex", clis.Options{})
			program, err := filepath.EvalSymlinks(testrig.Tool(t, "codex"))
			if err != nil {
				t.Fatal(err)
			}
			switch way {
			case "npx":
				node, _ := filepath.EvalSymlinks(testrig.Tool(t, "node"))
				prefix, _, _ := strings.Cut(program, "/node_modules/")
				params.Command = []string{filepath.Join(filepath.Dir(node), "npx"), "--offline", "--prefix", prefix, "codex"}
			case "a shim":
				params.Command = []string{filepath.Join(t.TempDir(), "codex")}
				if err := os.WriteFile(params.Command[0], []byte("#!/bin/sh\nsleep 1\n'"+program+"' \"$@\"\n"), 0o700); err != nil {
					t.Fatal(err)
				}
			default:
				params.Kind, params.Command = "", []string{"bash", "--norc"}
			}
			agent := s.Start(params)
			if way == "a function" {
				agent.AwaitHeld(rpc.HoldShell)
				agent.Type(`cx() { command codex "$@"; }; cx`, "Enter")
				agent.AwaitReady()
			}
			codexWorks(t, s, agent, true)
		})
	}
}
