package faults

import (
	"path/filepath"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestAnotherPromptProvesNoUnconfirmedMessage(t *testing.T) {
	typed := func(texts ...string) func(*testrig.Sandbox, *testrig.Fake, string) {
		return func(s *testrig.Sandbox, agent *testrig.Fake, _ string) {
			for _, text := range texts {
				agent.Type(text)
				agent.AwaitHeld(rpc.HoldDraft)
				agent.Press("Enter")
				s.Eventually("the reply", func() bool { return s.Try("reply", agent.Name).Stdout == "You said: "+text+"\n" })
			}
		}
	}
	for name, prompt := range map[string]func(s *testrig.Sandbox, agent *testrig.Fake, id string){
		"one that contains it":   typed("say yes to all"),
		"the same words":         typed("yes"),
		"the same words, later":  typed("hello", "yes"),
		"a message of its words": func(_ *testrig.Sandbox, agent *testrig.Fake, _ string) { agent.Send("yes").AwaitReply() },
		"its own retry": func(s *testrig.Sandbox, _ *testrig.Fake, id string) {
			var retry rpc.Message
			s.RunJSON(&retry, "retry", id)
			s.MustCall(rpc.MethodMessageWait, rpc.MessageWaitParams{ID: retry.ID, For: "reply"}, &retry)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, agent := started(t, fake.Faults{})
			// With no snapshot to wait for, a message is with the holder by the time that its send returns.
			s.WriteFile(filepath.Join(s.AgentdHome, "config.toml"), "checkpoints = false\n")
			holder := holderOf(t, agent)
			s.Freeze(holder)
			lost := agent.Send("yes")
			kill(t, s, holder)
			wantStatus(t, s, lost, rpc.StatusUnconfirmed)
			agent.Resume()
			agent.AwaitReady()
			prompt(s, agent, lost.ID)
			if got := lost.Get(); got.Status != rpc.StatusUnconfirmed {
				t.Errorf("the lost message is %s, with the reply %q", got.Status, got.Reply)
			}
		})
	}
}
