// Package claude_test runs the real Claude Code under agentd, against the scripted model.
// What arrived is judged by the model server's log or the disk.
package claude_test

import (
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// titleOnly is the environment in which OSC 7501 goes unanswered, as if Claude Code were older.
var titleOnly = rpc.Env{"AGENTD_PROGRAM_STATUS": "0"}

// world is a sandbox with one Claude Code, which the steps of a test share.
type world struct {
	*testrig.Sandbox
	t     *testing.T
	agent *testrig.Agent
	// seen counts the prompts from before this step.
	seen int
}

func start(t *testing.T, options clis.Options, cols, rows int) world {
	t.Parallel()
	s := testrig.New(t)
	params := s.Setup("claude", options)
	params.Cols, params.Rows = cols, rows
	return world{Sandbox: s, t: t, agent: s.Start(params)}
}

// step runs a subtest from a ready agent. After a failed one the agent's state is anyone's guess.
func (w world) step(name string, run func(world)) {
	w.t.Helper()
	passed := w.t.Run(name, func(t *testing.T) {
		sub := world{Sandbox: w.For(t), t: t, agent: w.agent.For(t)}
		sub.agent.AwaitReady()
		sub.seen = len(w.Model.Prompts())
		run(sub)
	})
	if !passed {
		w.t.FailNow()
	}
}

// arrived checks that this step's prompts are exactly these, in order, each in a request of its own.
func (w world) arrived(want ...string) {
	w.t.Helper()
	w.AwaitModel("all the prompts", func() bool { return len(w.Model.Prompts()) >= w.seen+len(want) })
	w.agent.AwaitReady()
	var got []string
	for _, prompt := range w.Model.Prompts()[w.seen:] {
		if prompt.Joined {
			w.t.Errorf("%.60q shared a request with the prompt before it", prompt.Text)
		}
		got = append(got, strings.TrimSpace(prompt.Text))
	}
	if !slices.Equal(got, want) {
		w.Fatalf("the model got %.200q, want %.200q", got, want)
	}
}

// begin sends a message and waits until the model has it and the agent shows the turn.
func (w world) begin(text string) *testrig.Message {
	w.t.Helper()
	message := w.agent.Send(text)
	w.AwaitPrompt(text)
	w.agent.Await("in a turn", func(a rpc.Agent) bool { return a.HeldBy == rpc.HoldTurn && a.Activity == rpc.ActivityWorking })
	return message
}

// returned waits for a result of a tool that contains text.
func (w world) returned(text string) {
	w.t.Helper()
	w.AwaitModel("the result "+text, func() bool {
		return slices.ContainsFunc(w.Model.Results(), func(result model.Result) bool { return strings.Contains(result.Text, text) })
	})
}

func (w world) awaitTurn(want rpc.Turn) rpc.Agent {
	w.t.Helper()
	return w.agent.Await("ready after a turn that is "+string(want), func(a rpc.Agent) bool { return a.Ready && a.Turn == want })
}

// onTerminal runs a command on a terminal of its own, until the test ends or end is called.
func (w world) onTerminal(cmd *exec.Cmd, cols, rows uint16) (end func()) {
	w.t.Helper()
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: cols, Rows: rows})
	if err != nil {
		w.t.Fatal(err)
	}
	go func() { _, _ = io.Copy(io.Discard, terminal) }()
	end = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = terminal.Close()
	})
	w.t.Cleanup(end)
	return end
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}
