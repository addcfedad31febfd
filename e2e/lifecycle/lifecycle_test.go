package lifecycle

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestTheAgentGetsTheClientsEnvironment(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	s.Env["CLAUDECODE"], s.Env["FOO"], s.Env["ONLY_DAEMON"] = "1", "old", "1"
	s.Daemon()
	delete(s.Env, "ONLY_DAEMON")
	s.Env["FOO"], s.Env["TMUX"], s.Env["CLAUDE_CODE_SSE_PORT"] = "new", "x", "1234"
	script := `echo "$FOO|$CLAUDECODE|$ONLY_DAEMON|$TMUX|$CLAUDE_CODE_SSE_PORT|$GOMAXPROCS|$(pwd)|"; exec cat`
	want := "new||||1234||" + s.Work + "|"
	s.Run("start", "--name", "cli", "sh", "-c", script)
	s.Agent("cli").AwaitScreen(want)

	request := `{"jsonrpc":"2.0","id":1,"method":"agent/start","params":{"name":"editor","command":["sh","-c",` + strconv.Quote(script) + "]}}\n"
	s.TryWith(request, "serve", "--stdio")
	s.Agent("editor").AwaitScreen(want)
}

func TestAWrongDirectoryIsReported(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	s.Start(rpc.StartParams{Command: []string{"sh", "-c", "cd ..; echo moved; exec cat"}}).
		Await("a warning", func(a rpc.Agent) bool { return strings.Contains(a.Warning, "runs in "+s.Home+",") })
}

func TestStopEndsStubbornDescendantsPolitelyFirst(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent := s.Start(rpc.StartParams{Command: []string{"bash", "-c", `set -m
		(sh -c 'trap "" TERM HUP; echo "stubborn $$."; while :; do sleep 1; done' &)
		trap 'touch asked; exit 7' TERM; trap '' HUP; echo trapped; while :; do sleep 0.05; done`}})
	agent.AwaitScreen("stubborn")
	agent.AwaitScreen("trapped")
	pid, _ := strconv.Atoi(regexp.MustCompile(`stubborn (\d+)`).FindStringSubmatch(agent.Peek())[1])
	stopped := agent.Do(rpc.MethodAgentStop)
	if testrig.Alive(pid) || !s.Exists("asked") || stopped.ExitCode == nil || *stopped.ExitCode != 7 {
		t.Errorf("the orphan lives: %v; asked first: %v; %+v", testrig.Alive(pid), s.Exists("asked"), stopped)
	}
}

func TestAnExitWithNoDaemonIsNotMissed(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent := s.Start(rpc.StartParams{Command: []string{"sh", "-c", "until [ -e go ]; do sleep 0.02; done; exit 3"}})
	pid := agent.Get().PID
	s.KillDaemon()
	s.WriteFile("go", "")
	s.Eventually("the exit", func() bool { return !testrig.Alive(pid) })
	if got := agent.AwaitHeld(rpc.HoldExited); got.ExitCode == nil || *got.ExitCode != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestACrashInATurnIsAnErrorAndAnAskedEndIsNot(t *testing.T) {
	for signal, want := range map[syscall.Signal]rpc.Turn{syscall.SIGKILL: rpc.TurnError, syscall.SIGTERM: rpc.TurnInterrupted} {
		t.Run(signal.String(), func(t *testing.T) {
			s, agent := testrig.WithBusyFake(t)
			s.Signal(agent.Get().PID, signal)
			if got := agent.AwaitHeld(rpc.HoldExited).Turn; got != want {
				t.Errorf("the turn is %s, want %s", got, want)
			}
		})
	}
	t.Run("a stop that needs force", func(t *testing.T) {
		t.Parallel()
		s := testrig.New(t)
		agent := s.Start(rpc.StartParams{Command: []string{"sh", "-c", `trap '' TERM HUP; printf '\033]7501;state=working\a'; sleep 1000`}})
		agent.Await("in a turn", func(a rpc.Agent) bool { return a.Turn == rpc.TurnRunning })
		agent.Do(rpc.MethodAgentStop)
		if got := agent.Get(); got.Turn != rpc.TurnInterrupted || *got.ExitCode != 137 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestResumeAllAfterAKilledHolder(t *testing.T) {
	s, agent := testrig.WithBusyFake(t)
	before := agent.Await("a transcript", func(a rpc.Agent) bool { return a.Transcript != nil && a.Transcript.Path != "" })
	agent.Send("queued")
	holder, _ := strconv.Atoi(regexp.MustCompile(`held by pid (\d+)`).FindStringSubmatch(s.Run("explain", agent.Name))[1])
	s.KillDaemon()
	s.Signal(holder, syscall.SIGKILL)
	s.Eventually("the agent's end", func() bool { return !testrig.Alive(before.PID) })
	agent.AwaitHeld(rpc.HoldExited)
	testrig.WantReason(t, s.Call(rpc.MethodAgentSend, rpc.SendParams{Agent: agent.ID, Text: "x"}, nil), "exited")
	s.Run("resume", "--all")
	agent.WantPrompts("hold gate", "queued")
	if after := agent.Get(); after.Name != before.Name || after.Transcript.Path != before.Transcript.Path {
		t.Errorf("before %+v, after %+v", before.Transcript, after.Transcript)
	}
}

func TestRemoveCancelsTheQueue(t *testing.T) {
	s, agent := testrig.WithBusyFake(t)
	queued := agent.Send("queued")
	s.Run("rm", agent.Name)
	if got := queued.Get(); got.Status != rpc.StatusCancelled || got.Text != "queued" {
		t.Errorf("got %+v", got)
	}
	if left, _ := os.ReadDir(s.AgentdHome + "/state/run"); len(left) == 0 || strings.HasPrefix(left[0].Name(), agent.ID) {
		t.Errorf("the run folder has %v", left)
	}
}

func TestUnseenLastsUntilSomeoneLooks(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	for _, look := range []func(){func() { agent.Do(rpc.MethodAgentMarkSeen) }, func() { agent.Press("C-u") }} {
		// An answer on the way is no look at the turn's end.
		agent.Send("approve")
		agent.Answer(agent.AwaitQuestion(), 1)
		agent.AwaitReady()
		s.RestartDaemon()
		if got := agent.Get(); !got.Unseen || got.Turn != rpc.TurnCompleted {
			t.Fatalf("after a turn: %+v", got)
		}
		if look(); agent.Get().Unseen {
			t.Error("it is still unseen")
		}
	}
}
