package claude_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// boundTo waits for the agent's transcript to hold a text, and returns the binding.
func (w world) boundTo(agent *testrig.Agent, text string) rpc.Transcript {
	w.t.Helper()
	return *agent.Await("bound to the transcript with "+text, func(a rpc.Agent) bool {
		if a.Transcript == nil {
			return false
		}
		data, _ := os.ReadFile(a.Transcript.Path)
		return strings.Contains(string(data), text)
	}).Transcript
}

// history returns the request in which the model got a prompt.
func (w world) history(prompt string) string {
	w.t.Helper()
	at := w.AwaitPrompt(prompt).At
	for _, request := range w.Model.Requests() {
		if request.At.Equal(at) {
			return request.Body
		}
	}
	return ""
}

func (w world) list() (agents []rpc.Agent) {
	w.t.Helper()
	w.RunJSON(&agents, "list")
	return agents
}

func TestBindingAndResume(t *testing.T) {
	w := start(t, clis.Options{}, 100, 30)
	w.agent.Send("from the old one").AwaitReply()
	old := w.boundTo(w.agent, "from the old one")
	w.Run("rm", w.agent.ID)

	other := w.StartCLI("claude", clis.Options{})
	w.agent = w.StartCLI("claude", clis.Options{Args: []string{"--model", "sonnet", "from the arguments"}})
	var first rpc.Transcript
	w.step("two agents beside an old transcript", func(w world) {
		other := other.For(w.t)
		other.Send("from the other").AwaitReply()
		first = w.boundTo(w.agent, "from the arguments")
		second := w.boundTo(other, "from the other")
		if first.Path == second.Path || first.Path == old.Path || second.Path == old.Path {
			w.t.Errorf("transcripts are shared: %s, %s, old %s", first.Path, second.Path, old.Path)
		}
		equal(w.t, "agents listed", len(w.list()), 2)
		w.Run("rm", other.ID)
	})
	w.step("clear", func(w world) {
		w.Run("send", w.agent.ID, "--command", "--wait", "/clear")
		equal(w.t, "reply", w.agent.Send("after clearing").AwaitReply().Reply, "Reply to: after clearing")
		if now := w.boundTo(w.agent, "after clearing"); now.SessionID == first.SessionID {
			w.t.Errorf("the session is still %s", now.SessionID)
		}
		equal(w.t, "agents listed", len(w.list()), 1)
	})
	w.step("resume", func(w world) {
		before := w.agent.Do(rpc.MethodAgentStop)
		w.agent.Resume()
		w.agent.Send("after resuming")
		w.arrived("after resuming")
		history := w.history("after resuming")
		equal(w.t, "the latest conversation is kept", strings.Contains(history, "Reply to: after clearing"), true)
		equal(w.t, "the first prompt is back", strings.Contains(history, "from the arguments"), false)
		equal(w.t, "the model argument is kept", strings.Contains(history, `"model":"claude-sonnet`), true)
		equal(w.t, "session", w.boundTo(w.agent, "after resuming").SessionID, before.Transcript.SessionID)
	})
}

func TestOwnStatusLineAndSettingsStay(t *testing.T) {
	w := start(t, clis.Options{
		Settings: map[string]any{"statusLine": map[string]any{"type": "command", "command": `echo "it's $(grep -c session_id) of mine"`}},
		Args:     []string{"--settings", `{"permissions":{"allow":["Bash(touch:*)"]}}`},
	}, 100, 30)
	w.agent.AwaitScreen("it's 1 of mine")
	w.agent.Send("[[approve touch allowed]]").AwaitReply()
	equal(t, "the command that --settings allows ran", w.Exists("allowed"), true)
	w.agent.Await("telling its context", func(a rpc.Agent) bool {
		return a.Context != nil && a.Context.Used == 1200 && a.Context.Limit >= 200_000
	})
}

func TestObservedSession(t *testing.T) {
	t.Parallel()
	w := world{Sandbox: testrig.New(t), t: t}
	params := w.Setup("claude", clis.Options{})
	w.Daemon()
	cmd := exec.Command(testrig.Tool(t, "claude"), "from elsewhere [[stall outside]]")
	cmd.Dir, cmd.Env = params.Cwd, params.Env.Pairs()
	end := w.onTerminal(cmd, 100, 30)

	w.Eventually("the session to be listed", func() bool {
		return slices.ContainsFunc(w.list(), func(a rpc.Agent) bool { return a.Activity == rpc.ActivityWorking })
	})
	w.agent = w.Agent(w.list()[0].ID)
	w.Model.Release("outside")
	seen := w.agent.Await("done", func(a rpc.Agent) bool { return a.Turn == rpc.TurnCompleted && a.Activity == rpc.ActivityIdle })
	if seen.Managed || seen.Kind != "claude" || seen.Cwd != w.Work || seen.Model == "" {
		t.Errorf("the session reads %+v", seen)
	}
	equal(t, "send's exit code", w.Try("send", seen.ID, "hello").Code, 5)
	equal(t, "resume's exit code while it runs", w.Try("resume", seen.ID).Code, 5)

	end()
	w.agent.Await("gone", func(a rpc.Agent) bool { return a.Process == rpc.ProcessExited })
	w.agent = w.Agent(w.agent.Resume().ID)
	w.agent.Send("taken over").AwaitReply()
	equal(t, "the conversation is kept", strings.Contains(w.history("taken over"), "Reply to: from elsewhere"), true)
	if all := w.list(); len(all) != 1 || !all[0].Managed {
		t.Errorf("after the resume the list is %+v", all)
	}
}
