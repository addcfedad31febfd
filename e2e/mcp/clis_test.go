package mcp_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/aca/all"
	"agentd/internal/config"
	scripted "agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/profile"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func leaveToSoak(t *testing.T) {
	if os.Getenv("AGENTD_TEST_SOAK") == "" {
		t.Skip("left to make soak")
	}
}

// allowOnce says yes to what an agent asks, as its person would. It returns the question, if there was one.
func (w world) allowOnce(agent *testrig.Agent) *rpc.Question {
	w.t.Helper()
	q := agent.Get().Question
	if q == nil || len(q.Options) == 0 {
		return nil
	}
	yes := slices.IndexFunc(q.Options, func(o rpc.Option) bool { return o.Grants == rpc.GrantOnce || q.Kind == rpc.QuestionTrust && !o.Refuses })
	if yes < 0 {
		w.Fatalf("no option of %+v allows once", *q)
	}
	agent.Answer(*q, yes+1)
	return q
}

// allowUntil allows an agent's calls until something holds.
func (w world) allowUntil(agent *testrig.Agent, what string, holds func() bool) {
	w.t.Helper()
	w.Eventually(what, func() bool {
		w.allowOnce(agent)
		return holds()
	})
}

// modelGot reports whether a tool has given the model those words.
func (w world) modelGot(words string) bool {
	return slices.ContainsFunc(w.Model.Results(), func(r scripted.Result) bool { return strings.Contains(r.Text, words) })
}

func (w world) wantResults(words ...string) {
	w.t.Helper()
	for _, word := range words {
		if !w.modelGot(word) {
			w.Fatalf("no tool gave the model %q; it got %+v", word, w.Model.Results())
		}
	}
}

// isInAWait reports whether a CLI's model has called wait_for_agent, and has not had the result yet.
func (w world) isInAWait(starter *testrig.Agent) bool {
	var page rpc.LogPage
	w.MustCall(rpc.MethodAgentLog, rpc.LogParams{Agent: starter.ID}, &page)
	return starter.Get().Activity == rpc.ActivityWorking && slices.ContainsFunc(page.Entries, func(e rpc.LogEntry) bool {
		return e.Pending && strings.Contains(e.Tool+e.Text, "wait_for_agent")
	})
}

func TestClaudeCodeAndCodexAskEachOther(t *testing.T) {
	for _, pair := range [][2]string{{"claude", "codex"}, {"codex", "claude"}} {
		t.Run(pair[0]+" asks "+pair[1], func(t *testing.T) {
			if pair[0] != "claude" {
				leaveToSoak(t)
			}
			w := newWorld(t)
			w.Setup(pair[1], clis.Options{})
			params := w.Setup(pair[0], clis.Options{})
			tool := func(name string, arguments args) scripted.Step { return scripted.MCP("agentd", name, arguments) }
			w.Model.On("write the note", scripted.ShellAsking("echo from-the-helper > note.txt"), scripted.Say("The note is written."))
			w.Model.On("get it done",
				tool("start_agent", args{"kind": pair[1], "prompt": "write the note", "name": "helper", "worktree": "note"}),
				tool("wait_for_agent", args{"agent": "helper"}), scripted.Say("Waited."))
			w.Model.On("wait again", tool("wait_for_agent", args{"agent": "helper"}), scripted.Say("Waited."))
			w.Model.On("see the diff", tool("read_diff", args{"agent": "helper"}), scripted.Say("Seen."))
			params.Name, params.Delegate = "lead", true
			lead := w.Start(params)
			turn := lead.Send("get it done")
			// The scripted model cannot decide to wait again, as it must after a second question or a call whose time is up.
			keepWaiting := func() {
				switch message := turn.Get(); {
				case message.Open():
				case slices.Contains(w.AgentNames(), "helper"):
					turn = lead.Send("wait again")
				default:
					w.Fatalf("the first turn started no helper; the tools gave %+v", w.Model.Results())
				}
			}

			var helper rpc.Agent
			w.allowUntil(lead, "the helper's approval", func() bool {
				keepWaiting()
				helper = rpc.Agent{}
				if _ = w.Call(rpc.MethodAgentGet, rpc.AgentParams{Agent: "helper"}, &helper); helper.Question != nil && helper.Question.Kind == rpc.QuestionTrust {
					w.allowOnce(w.Agent("helper"))
				}
				return helper.Question != nil && strings.Contains(helper.Question.Detail, "note.txt") && w.modelGot("note.txt")
			})
			w.allowUntil(lead, "the starter to wait", func() bool {
				keepWaiting()
				return w.isInAWait(lead)
			})
			if !helper.NeedsYou || helper.HelperOf != lead.ID || helper.Cwd != w.Worktree("note") || w.Exists(helper.Cwd+"/note.txt") {
				w.Fatalf("before the answer, the helper is %+v", helper)
			}
			w.want(result{text: w.Run("questions")}, false, "helper", "note.txt")
			w.allowOnce(w.Agent("helper"))

			w.allowUntil(lead, "the reply", func() bool {
				if w.modelGot("The note is written.") {
					return true
				}
				keepWaiting()
				return false
			})
			lead.Send("see the diff")
			w.allowUntil(lead, "the diff", func() bool { return w.modelGot("+from-the-helper") })
			w.wantResults("helper asks the person", "helper has ended turn 1")
			w.want(result{text: w.AwaitPrompt("write the note").Text}, false, "from the agent lead")
			repo.Equal(t, "whether the starter's folder has the note", w.Exists("note.txt"), false)
		})
	}
}

func TestEachCLIHasTheServerBesideItsOwnAndAfterAResume(t *testing.T) {
	leaveToSoak(t)
	for _, kind := range clis.Kinds {
		if all.CLIs(config.Default()).ByKind(kind).MCP == nil {
			continue
		}
		t.Run(kind, func(t *testing.T) {
			w := newWorld(t)
			params := w.Setup(kind, clis.Options{})
			// The user's own server is agentd's too, which spares the test another.
			own := filepath.Join(w.Bin, "own-server")
			w.WriteFile(own, fmt.Sprintf("#!/bin/sh\nAGENTD_HOME=%s exec %s \"$@\"\n", w.AgentdHome, w.Binary))
			w.must(os.Chmod(own, 0o700))
			server := profile.Of(kind).Server
			if server.Add != "" {
				w.addServer(server.Add, "own", own)
			}
			if server.OnlyFromSettings {
				w.want(result{text: w.Try("start", "--delegate", "--name", "early", kind).Stderr}, false, "has no tools", "mcp add")
				w.Run("rm", "early")
				w.addServer(server.Add, "agentd", "agentd")
			}
			w.start("peer")
			params.Name, params.Delegate = "lead", true
			var started rpc.Agent
			w.MustCall(rpc.MethodAgentStart, params, &started)
			repo.Equal(t, "the warning", started.Warning, "")
			lead := w.Agent("lead")

			// The first prompt of each run is sent at once, and must find the tools.
			calls := func(prompt string, step scripted.Step, words string) {
				t.Helper()
				w.Model.On(prompt, step)
				turn := lead.Send(prompt)
				w.allowUntil(lead, "the end of "+prompt, func() bool { return !new(turn.Get()).Open() })
				w.wantResults(words)
			}
			calls("ask the peer", scripted.MCP("agentd", "send_message", args{"agent": "peer", "text": "hello"}), "peer has ended turn 1")
			if server.Add != "" {
				calls("use your own", scripted.MCP("own", "list_agents", args{}), "You are lead")
			}
			lead.Do(rpc.MethodAgentStop)
			if left, _ := filepath.Glob(filepath.Join(w.AgentdHome, "state/run/*.files")); len(left) > 0 {
				t.Errorf("the run has left %q", left)
			}
			lead.Resume()
			calls("start a helper", scripted.MCP("agentd", "start_agent", args{"kind": "puppet", "prompt": "hello", "name": "helper"}), "helper has ended turn 1")
		})
	}
}

// addServer runs a profile's script for that, in the sandbox's environment.
func (w world) addServer(text, name, program string) {
	w.t.Helper()
	command := exec.Command("sh", "-c", text, "sh", name, program)
	command.Dir, command.Env = w.Work, w.Env.Pairs()
	if out, err := command.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", text, err, out)
	}
}
