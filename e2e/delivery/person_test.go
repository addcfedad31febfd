package delivery

import (
	"fmt"
	"testing"
	"time"

	"agentd/aca/all"
	"agentd/internal/config"
	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// A CLI may empty its box before it shows the turn, and then looks ready for a moment.
func TestAMessageWaitsForTheTurnThatAPersonHasJustEntered(t *testing.T) {
	if !soaks {
		t.Skip("make soak runs it, since it takes many tries to hit that moment")
	}
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s := testrig.New(t)
			agent := s.StartCLI(kind, clis.Options{})
			for round := range 8 {
				draft, text := fmt.Sprintf("draft %d of a person", round), fmt.Sprintf("message %d behind it", round)
				s.Model.On(draft, model.Stall(draft))
				agent.AwaitReady()
				agent.Type("\x1b[200~" + draft + "\x1b[201~")
				agent.AwaitHeld(rpc.HoldDraft)
				message := agent.Send(text)
				message.AwaitHeld(rpc.HoldDraft)
				// Some CLIs take an Enter that follows a paste at once for a part of it, and nothing shows when that ends.
				time.Sleep(all.CLIs(config.Default()).ByKind(kind).Input.SubmitGap)
				agent.Press("Enter")
				s.AwaitPrompt(draft)
				s.Eventually("the message to be held or to go in", func() bool {
					m := message.Get()
					return m.Status == rpc.StatusDelivered || m.HeldBy == rpc.HoldTurn
				})
				if m := message.Get(); m.Status == rpc.StatusDelivered {
					t.Errorf("in round %d the message went into the person's turn", round)
				}
				s.Model.Release(draft)
				if m := message.AwaitReply(); m.Reply != model.ReplyTo(text) {
					s.Fatalf("in round %d the reply is %q", round, m.Reply)
				}
			}
		})
	}
}
