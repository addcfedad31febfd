package lifecycle

import (
	"context"
	"slices"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func awaitStatus(agent *testrig.Agent, want rpc.AgentStatus) rpc.Agent {
	return agent.Await(string(want), func(a rpc.Agent) bool { return a.Status == want })
}

func TestEveryWordOfAListIsAFilterThatMeansIt(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	start := func(status rpc.AgentStatus, prompt string) *testrig.Agent {
		agent := s.StartFakeWith(rpc.StartParams{Name: string(status)}, fake.Faults{}).Agent
		if agent.AwaitReady(); prompt != "" {
			agent.Send(prompt).AwaitDelivered()
		}
		return agent
	}
	agents := []*testrig.Agent{
		start(rpc.AgentIdle, ""), start(rpc.AgentDone, "hello"), start(rpc.AgentFailed, "fail"), start(rpc.AgentWorking, "hold gate"),
		start(rpc.AgentWaiting, "approve"), start(rpc.AgentInterrupted, "hold gate"), start(rpc.AgentExited, "hello"),
	}
	s.Run("interrupt", "interrupted")
	s.Run("wait", "exited")
	s.Run("stop", "exited")
	for _, agent := range agents {
		got := awaitStatus(agent, rpc.AgentStatus(agent.Name))
		if want := !slices.Contains([]string{"idle", "working", "exited"}, agent.Name); got.NeedsYou != want {
			t.Errorf("needsYou of %s is %v", agent.Name, got.NeedsYou)
		}
	}
	for _, agent := range agents {
		rows := strings.Split(strings.TrimSpace(s.Run("list", "--filter", agent.Name)), "\n")[1:]
		if len(rows) != 1 || !slices.Equal(strings.Fields(rows[0])[:3], []string{agent.Name, "practice", agent.Name}) {
			t.Errorf("--filter %s lists %q", agent.Name, rows)
		}
	}
}

func TestAnEndingSaysWhetherItWasAskedFor(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	events := s.Events()
	start := func(name, script string) *testrig.Agent {
		return s.Start(rpc.StartParams{Name: name, Command: []string{"sh", "-c", script}})
	}
	start("stopped", "exec cat").Do(rpc.MethodAgentStop)
	start("quit", "exit 0").AwaitHeld(rpc.HoldExited)
	s.Signal(start("killed", "exec cat").Get().PID, syscall.SIGKILL)
	events.Await("exited: killed has exited: killed by SIGKILL")
	start("crashed", "read -r line; exit 3").Press("Enter")
	events.Await("exited: killed has exited: killed by SIGKILL", "exited: crashed has exited: crashed with code 3")

	s.RestartDaemon()
	for name, want := range map[string]string{"stopped": "stopped", "quit": "quit", "killed": "killed by SIGKILL", "crashed": "crashed with code 3"} {
		rows := strings.Split(strings.TrimSpace(s.Run("list", "--filter", name)), "\n")[1:]
		if len(rows) != 1 || !strings.HasPrefix(rows[0], name) || !strings.HasSuffix(rows[0], "  "+want) {
			t.Errorf("--filter %s lists %q, want it to end in %q", name, rows, want)
		}
	}
}

func TestAQueueThatOnlyAPersonCanUnblockNeedsThem(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	events := s.Events()
	agent.Type("a draft")
	agent.AwaitHeld(rpc.HoldDraft)
	agent.Send("hello")
	stuck := "stuck: practice has a message that cannot go in: a draft is in the input box; send or clear it"
	events.Await(stuck)
	if got := agent.Get(); !got.NeedsYou || got.Stuck != rpc.HoldDraft {
		t.Errorf("got %+v", got)
	}
	agent.Press("C-u")
	events.Await(stuck, "finished: practice has finished")
}

func TestARefusedSubscriptionLeavesTheFirst(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	events := s.Events()
	testrig.WantReason(t, events.Conn.Call(context.Background(), rpc.MethodAgentSubscribe, rpc.SubscribeParams{WindowMinutes: -1}, nil), "badWindow")
	agent.Send("hello")
	events.Await("finished: practice has finished")
}
