package queue

import (
	"strings"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestATimeSurvivesTheDaemon(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	tomorrow := agent.SendWith(rpc.SendParams{Text: "tomorrow", At: "+1d"})
	soon := agent.SendWith(rpc.SendParams{Text: "soon", At: "+1h"})
	agent.Send("plain").AwaitReply()
	agent.AwaitReady()
	s.MustCall(rpc.MethodMessageEdit, rpc.MessageEditParams{ID: soon.ID, At: "+1s"}, &rpc.Message{})
	s.KillDaemon()
	if sent := soon.AwaitReply(); sent.At.IsZero() || sent.SentAt.Before(sent.At) {
		t.Errorf("it was for %v, and went in at %v", sent.At, sent.SentAt)
	}
	tomorrow.AwaitHeld(rpc.HoldTime)
	if listed := s.Run("messages", agent.Name); !strings.Contains(listed, "held by time until ") {
		t.Errorf("the list does not give the time:\n%s", listed)
	}
	s.MustCall(rpc.MethodMessageEdit, rpc.MessageEditParams{ID: tomorrow.ID, At: rpc.AtNow}, &rpc.Message{})
	tomorrow.AwaitReply()
	agent.WantPrompts("plain", "soon", "tomorrow")
}

func TestATimeOfDayIsTheClients(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	zone, err := time.LoadLocation("Asia/Kathmandu")
	if err != nil {
		t.Skip("SKIPPED:", err)
	}
	// The daemon runs already, without this.
	s.Env["TZ"] = zone.String()
	want := time.Now().Add(3 * time.Hour).Truncate(time.Minute).In(zone)
	var sent rpc.Message
	if s.RunJSON(&sent, "send", agent.Name, "later", "--at", want.Format("15:04")); !sent.At.Equal(want) || sent.HeldBy != rpc.HoldTime {
		t.Errorf("it is held by %s until %v, want %v", sent.HeldBy, sent.At, want)
	}

	s.Env["TZ"] = "Mars/Olympus"
	for at, want := range map[string]struct {
		code  int
		words string
	}{
		"teatime": {2, "such as 15:30"}, "": {2, "is empty"}, "2020-01-01T00:00:00Z": {2, "has passed"},
		"15:30": {2, `"Mars/Olympus" is not known`}, "reset": {5, "has not hit a limit"},
	} {
		if out := s.Try("send", agent.Name, "never", "--at", at); out.Code != want.code || !strings.Contains(out.Stderr, want.words) {
			t.Errorf("--at %q exits %d: %s", at, out.Code, out.Stderr)
		}
	}
	if queued := agent.Get().Queued; queued != 1 {
		t.Errorf("%d messages are queued, want 1", queued)
	}
}
