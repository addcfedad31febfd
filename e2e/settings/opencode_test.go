//go:build settings

package settings

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// opencodeAsks has a turn with a choice, of which the second is picked, and then a command, which is refused.
func opencodeAsks(t *testing.T, s *testrig.Sandbox, agent *testrig.Agent, prompt string) {
	t.Helper()
	s.Model.On(prompt, model.Ask(model.Question{Text: "Which?", Options: []string{"Red", "Blue"}}), model.ShellAsking("touch refused"))
	message := agent.Send(prompt)
	for i, kind := range []rpc.QuestionKind{rpc.QuestionChoice, rpc.QuestionApproval} {
		q := *agent.Await("a question of the kind "+string(kind), func(a rpc.Agent) bool {
			return a.Question != nil && a.Question.Kind == kind && len(a.Question.Options) == 3
		}).Question
		if q.Text != "Which?" && q.Detail != "touch refused" {
			t.Fatalf("%s: the question is %+v", prompt, q)
		}
		agent.Answer(q, i+2)
	}
	message.AwaitReply()
	agent.AwaitReady()
	if results := s.Model.Results(); s.Exists("refused") || !slices.ContainsFunc(results[max(0, len(results)-2):], func(r model.Result) bool {
		return strings.Contains(r.Text, "Blue")
	}) {
		t.Fatalf("%s: the answers did not pick Blue and then Reject: %+v", prompt, results)
	}
}

// opencodeInterrupts has a message wait for a turn, which is then interrupted.
func opencodeInterrupts(s *testrig.Sandbox, agent *testrig.Agent) {
	agent.Send("endless [[stall never]]").AwaitDelivered()
	s.AwaitPrompt("[[stall never]]")
	next := agent.Send("next")
	next.AwaitHeld(rpc.HoldTurn)
	agent.Do(rpc.MethodAgentInterrupt)
	next.AwaitHeld(rpc.HoldPaused)
	agent.Do(rpc.MethodAgentContinue)
	next.AwaitReply()
}

// TestOpenCodeThemes goes round the picker, in a terminal that is wide enough for the sidebar.
func TestOpenCodeThemes(t *testing.T) {
	s := testrig.New(t)
	params := s.Setup("opencode", clis.Options{})
	params.Cols, params.Rows = 150, 30
	agent := s.Start(params)
	agent.AwaitReady()
	for seen := []string{""}; ; {
		agent.Press("C-x", "t")
		agent.AwaitScreen("Themes")
		agent.Press("Down", "Enter")
		var saved struct{ Theme string }
		s.Eventually("the next theme", func() bool {
			data, _ := os.ReadFile(s.Home + "/.local/state/opencode/kv.json")
			return json.Unmarshal(data, &saved) == nil && saved.Theme != seen[len(seen)-1] && !strings.Contains(agent.Peek(), "Themes")
		})
		if slices.Contains(seen, saved.Theme) {
			if t.Log(seen); !slices.Contains(seen, "lucent-orng") {
				t.Error("the transparent theme was not among them")
			}
			return
		}
		seen = append(seen, saved.Theme)
		opencodeAsks(t, s, agent, "in "+saved.Theme+".")
	}
}

func TestOpenCodeKeysWithATransparentTheme(t *testing.T) {
	const keys = "\ufeff{\r\n// mine\r\n" + `"theme": "lucent-orng", "keybinds": {` +
		`"input_submit": "ctrl+return", "input_newline": "return", "session_interrupt": "ctrl+q",},` + "\r\n}\r\n"
	// OpenCode 2 takes the settings of OpenCode 1 over when it first starts.
	for _, version := range []string{"1.19.5", "2.2.5"} {
		t.Run(version, func(t *testing.T) {
			s := testrig.New(t)
			s.UseVersion("opencode", version)
			params := s.Setup("opencode", clis.Options{})
			params.Cols, params.Rows = 150, 30
			s.WriteFile(s.Home+"/.config/opencode/tui.json", keys)
			agent := s.Start(params)
			agent.AwaitReady()
			if strings.Contains(agent.Peek(), "╹") {
				t.Error("the box is not transparent")
			}
			opencodeAsks(t, s, agent, "with my keys")
			opencodeInterrupts(s, agent)
		})
	}
}

// A shim hides the version, which OpenCode must then be asked for.
func TestOpenCode2ThroughAShimInASmallWindow(t *testing.T) {
	s := testrig.New(t)
	s.UseVersion("opencode", "2.2.5")
	params := s.Setup("opencode", clis.Options{})
	params.Command[0], params.Cols, params.Rows = s.Home+"/shims/opencode", 42, 24
	s.WriteFile(params.Command[0], "#!/bin/sh\nopencode \"$@\"\nexit $?\n")
	if err := os.Chmod(params.Command[0], 0o700); err != nil {
		t.Fatal(err)
	}
	agent := s.Start(params)
	opencodeAsks(t, s, agent, "through a shim")
	agent.Send("endless [[stall never]]").AwaitDelivered()
	s.AwaitPrompt("[[stall never]]")
	serves := func() bool {
		return slices.ContainsFunc(s.Processes(), func(pid int) bool {
			args, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
			program, rest, _ := strings.Cut(string(args), "\x00")
			return strings.Contains(program, "opencode") && strings.HasPrefix(rest, "serve\x00")
		})
	}
	if !serves() {
		t.Fatal("OpenCode has no server")
	}
	agent.Do(rpc.MethodAgentStop)
	s.Eventually("the server to end with its agent", func() bool { return !serves() })
	if s.Exists(s.Home + "/.local/state/opencode/service.json") {
		t.Error("the shared server was started")
	}
}

func TestOpenCodeApprovingByItselfFromAShellFunction(t *testing.T) {
	s := testrig.New(t)
	params := s.Setup("opencode", clis.Options{})
	params.Kind, params.Command = "", []string{"bash", "--norc"}
	agent := s.Start(params)
	agent.Type(`oc() { opencode --auto "$@"; }; oc`, "Enter")
	agent.AwaitReady()
	agent.Send("go on [[approve touch made]]").AwaitReply()
	if got := agent.Get().Model; !s.Exists("made") || got != "mock-large" {
		t.Errorf("the command did not run, or the model reads %q", got)
	}
	opencodeInterrupts(s, agent)
}

// opencodePlugin has hooks that delay a prompt and a tool, and one for a turn's end.
const opencodePlugin = `import { writeFileSync } from "node:fs";
const nap = () => new Promise((done) => setTimeout(done, 1000));
export const Mine = async ({ directory }) => ({
  "chat.message": nap,
  "tool.execute.before": nap,
  event: async ({ event }) => event.type === "session.idle" && writeFileSync(directory + "/hooked", ""),
});`

func TestOpenCodeWithOwnHooksAndServersThroughNpx(t *testing.T) {
	s := testrig.New(t)
	params := s.Setup("opencode", clis.Options{Settings: aca.Table{"mcp": aca.Table{
		"mine":   aca.Table{"type": "local", "command": []string{"node", s.Home + "/server.cjs"}},
		"broken": aca.Table{"type": "local", "command": []string{"false"}},
	}}})
	delete(params.Env, "OPENCODE_PURE")
	s.WriteFile(s.Home+"/server.cjs", nodeMCPServer)
	s.WriteFile(s.Home+"/.config/opencode/plugins/mine.js", opencodePlugin)
	agent := launchers["npx"](t, s, params)
	agent.Await("OpenCode to be known", func(a rpc.Agent) bool { return a.Kind == "opencode" })
	opencodeAsks(t, s, agent, "with my hooks")
	opencodeInterrupts(s, agent)
	offered := slices.ContainsFunc(s.Model.Requests(), func(r model.Request) bool { return strings.Contains(r.Body, "mine_ping") })
	if !offered || !s.Exists("hooked") {
		t.Errorf("the server's tool was offered: %v; the hook ran: %v", offered, s.Exists("hooked"))
	}
}
