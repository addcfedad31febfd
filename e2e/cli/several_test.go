package cli

import (
	"strings"
	"testing"

	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestCommandsTakeSeveralNames(t *testing.T) {
	s := repo.New(t)
	for _, name := range []string{"a", "b", "c"} {
		s.StartAgent("--name", name)
		s.Agent(name).Send("hold " + name).AwaitDelivered()
	}
	s.Refuses(3, "timed out", "wait", "a", "b", "--any", "--timeout", "0")
	s.Run("stop", "c")
	first, all := s.Background("wait", "c", "a", "b", "--any"), s.Background("wait", "a", "b")
	s.Release("b")
	first.AwaitExit(0)
	repo.Equal(t, "the first, and whether all are ready", []any{strings.Fields(first.Output())[0], all.Ended()}, []any{"b", false})
	s.Refuses(4, "no agent", "wait", "b", "typo", "--any")
	s.Refuses(5, "c exited", "wait", "a", "c")
	s.Release("a")
	all.AwaitExit(0)

	var agents []rpc.Agent
	s.RunJSON(&agents, "stop", "b", "a")
	repo.Equal(t, "stopped", []any{agents[0].Name, agents[1].Process}, []any{"b", rpc.ProcessExited})
	s.Refuses(4, `no agent "typo"`, "rm", "a", "typo", "b", "a")
	repo.Equal(t, "agents", s.AgentNames(), []string{"c"})
}
