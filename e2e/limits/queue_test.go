package limits

import (
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestALimitHoldsTheQueueAndTellsOnce(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	events := s.Events()
	agent.Send("hold gate; limit 50h").AwaitDelivered()
	before := agent.Send("before")
	s.Release("gate")
	limited := awaitLimited(agent.Agent)
	after := agent.Send("after")
	if !limited.NeedsYou || limited.Paused || limited.Stuck != "" {
		t.Errorf("the agent is %+v", limited)
	}
	reset := "resets at " + limited.Failure.ResetsAt.Local().Format("Mon 2 Jan 15:04")
	events.Await("limited: " + agent.Name + " has hit a limit (" + reset + "): usage limit reached; it resets in 50h0m0s")

	s.KillDaemon()
	before.AwaitHeld(rpc.HoldLimit)
	after.AwaitHeld(rpc.HoldLimit)
	if row := s.Run("list", "--filter", "limited"); !strings.Contains(row, reset) {
		t.Errorf("the list is\n%s", row)
	}
	s.Run("continue", agent.Name)
	agent.WantPrompts("hold gate; limit 50h", "before", "after")
}

func TestByDefaultTheResetIsOnlyTold(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	agent.Send("hold gate; limit 1s").AwaitDelivered()
	behind := agent.Send("behind")
	s.Release("gate")
	behind.AwaitHeld(rpc.HoldPaused)
	agent.Await("told of the reset", func(a rpc.Agent) bool { return a.Status == rpc.AgentFailed && a.Failure.Lifted && a.NeedsYou })
	agent.WantPrompts("hold gate; limit 1s")
}

func TestAPlanWaitsForItsTaskToGoOn(t *testing.T) {
	s := continuing(t)
	s.WriteFile("plan.toml", "[[task]]\nname = 'job'\nagent = 'trial'\nprompt = 'limit 1s'\ncheck = 'touch checked'\n")
	s.Run("plan", "run", "plan.toml")
	var turns []rpc.TurnSummary
	s.RunJSON(&turns, "turns", "job")
	if len(turns) != 2 || !turns[0].Failure.IsLimit() || turns[1].Prompt != goOn || !s.Exists("checked") {
		t.Errorf("the turns are %+v", turns)
	}
}

func TestRetryTakesAFailedTurn(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	refused := func(what string) {
		t.Helper()
		testrig.WantReason(t, s.Call(rpc.MethodMessageRetry, rpc.MessageEditParams{ID: what}, nil), "notRetriable")
	}
	refused(agent.Name)
	fine := agent.Send("fine").AwaitReply()
	refused(agent.Name)
	refused(fine.ID)

	failed := agent.Send("hold gate; limit 1h").AwaitDelivered()
	agent.Send("behind")
	s.Release("gate")
	awaitLimited(agent.Agent)
	var retry, again rpc.Message
	s.Eventually("the retry", func() bool {
		return s.Call(rpc.MethodMessageRetry, rpc.MessageEditParams{Agent: agent.Name, Text: "mended"}, &retry) == nil
	})
	if s.RunJSON(&again, "retry", failed.ID); again.ID != retry.ID {
		t.Errorf("a second retry made %s beside %s", again.ID, retry.ID)
	}
	agent.WantPrompts("fine", "hold gate; limit 1h", "mended", "behind")

	agent.Type("fail", "Enter")
	agent.Await("failed", func(a rpc.Agent) bool { return a.Turn == rpc.TurnError && a.Failure.Text != "" })
	s.Run("retry", agent.Name)
	agent.WantPrompts("fine", "hold gate; limit 1h", "mended", "behind", "fail", "fail")
}
