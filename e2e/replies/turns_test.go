package replies

import (
	"fmt"
	"slices"
	"testing"

	"agentd/aca"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestEveryTurnKeepsItsNumberAndItsReply(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	var want []string
	sent := func(text string, state rpc.Turn, reply string) {
		m := agent.Send(text).AwaitReply()
		if want = append(want, fmt.Sprint(len(want)+1, state, text, reply, m.ID)); m.TurnNumber != len(want) {
			t.Errorf("%q names turn %d, want %d", text, m.TurnNumber, len(want))
		}
	}
	agent.Type("typed", "Enter")
	agent.Await("done", func(a rpc.Agent) bool { return a.Status == rpc.AgentDone })
	want = append(want, fmt.Sprint(1, rpc.TurnCompleted, "typed", "You said: typed", ""))
	sent("fail", rpc.TurnError, "")
	agent.Do(rpc.MethodAgentStop)
	s.RestartDaemon()
	agent.Resume()
	// More than a session keeps in memory.
	for i := range aca.KeptTurns + 1 {
		sent(fmt.Sprint("hello ", i), rpc.TurnCompleted, fmt.Sprint("You said: hello ", i))
	}

	var turns []rpc.TurnSummary
	s.RunJSON(&turns, "turns", agent.Name)
	var got []string
	for _, turn := range turns {
		got = append(got, fmt.Sprint(turn.Number, turn.State, turn.Prompt, turn.Reply, turn.Message))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the turns are\n%q, want\n%q", got, want)
	}
	if reply := s.Run("reply", agent.Name, "--turn", "1"); reply != "You said: typed\n" {
		t.Errorf("the first reply is %q", reply)
	}
	for turn, code := range map[string]int{"2": 4, "99": 4, "0": 2} {
		if out := s.Try("reply", agent.Name, "--turn", turn); out.Code != code || out.Stdout != "" {
			t.Errorf("--turn %s: %+v", turn, out)
		}
	}
}
