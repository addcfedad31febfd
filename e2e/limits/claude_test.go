package limits

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// limitWithThreeQueued has the plan used up in the middle of a task.
func limitWithThreeQueued(s *testrig.Sandbox, agent *testrig.Agent) (last *testrig.Message) {
	s.Model.On("the job", model.Stall("queued"), model.UsedUp(5*time.Second))
	agent.Send("the job").AwaitDelivered()
	agent.Send("one")
	agent.Send("two")
	last = agent.Send("three")
	s.Release("queued")
	return last
}

// wantAllOnceAfterTheReset reads the model's log.
func wantAllOnceAfterTheReset(t *testing.T, s *testrig.Sandbox, kind, wordToGoOn string) {
	t.Helper()
	texts := s.Model.Texts()
	if len(texts) != 5 || texts[0] != "the job" || !strings.HasPrefix(texts[1], wordToGoOn) || !slices.Equal(texts[2:], []string{"one", "two", "three"}) {
		s.Fatalf("the model got other prompts")
	}
	for _, prompt := range s.Model.Prompts()[1:] {
		if prompt.Refused > 0 || prompt.Done.IsZero() || prompt.At.Before(s.Model.ResetsAt(kind)) {
			t.Errorf("with the reset at %v, the model got %+v", s.Model.ResetsAt(kind), prompt)
		}
	}
}

func TestClaudeCodeFinishesItsQueueAfterTheReset(t *testing.T) {
	s := continuing(t)
	// With this setting Claude Code opens a menu instead of going on by itself.
	agent := s.StartCLI("claude", clis.Options{Subscribed: true, Settings: map[string]any{"autoContinueAtUsageLimit": false}})
	last := limitWithThreeQueued(s, agent)
	menu := agent.AwaitQuestion()
	limited := agent.Await("limited", func(a rpc.Agent) bool { return a.Failure.IsLimit() })
	if !limited.Failure.ResetsAt.Equal(s.Model.ResetsAt("claude")) || !limited.NeedsYou {
		t.Errorf("the agent is %+v, with %+v", limited, limited.Failure)
	}

	s.KillDaemon()
	agent.Await("past its time to go on", func(a rpc.Agent) bool { return !a.ContinuesAt.IsZero() && time.Since(a.ContinuesAt) > time.Second })
	if still := agent.AwaitQuestion(); still.Text != menu.Text || len(s.Model.Texts()) != 1 {
		s.Fatalf("the menu was not left alone")
	}
	agent.Press("Escape")
	last.AwaitReply()
	agent.AwaitReady()
	wantAllOnceAfterTheReset(t, s, "claude", goOn)
}

// Claude Code waits a minute or two past the reset.
func TestClaudeCodeThatGoesOnByItselfIsNotToldTo(t *testing.T) {
	if os.Getenv("AGENTD_TEST_SOAK") == "" {
		t.Skip("left to make soak")
	}
	s := continuing(t)
	agent := s.StartCLI("claude", clis.Options{Subscribed: true})
	last := limitWithThreeQueued(s, agent)
	awaitLimited(agent)
	s.KillDaemon()
	for range 3 {
		since := time.Now()
		agent.Await("at work, or a minute older", func(a rpc.Agent) bool { return a.TurnNumber > 1 || time.Since(since) > time.Minute })
	}
	last.AwaitReply()
	agent.AwaitReady()
	wantAllOnceAfterTheReset(t, s, "claude", "Your claude.ai usage limit has reset")
}
