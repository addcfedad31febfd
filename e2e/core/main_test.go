// Package core tests the holder and the daemon through the real binary, with the fake agent.
package core

import (
	"slices"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

func started(t *testing.T, faults fake.Faults) (*testrig.Sandbox, *testrig.Fake) {
	t.Helper()
	t.Parallel()
	s := testrig.New(t)
	agent := s.StartFake(faults)
	agent.AwaitReady()
	return s, agent
}

// inTurn returns an agent whose turn lasts until the gate is released.
func inTurn(t *testing.T) (*testrig.Sandbox, *testrig.Fake) {
	t.Helper()
	s, agent := started(t, fake.Faults{})
	agent.Send("hold gate").AwaitDelivered()
	return s, agent
}

func wantPrompts(s *testrig.Sandbox, agent *testrig.Fake, want ...string) {
	agent.AwaitReady()
	if got := agent.Prompts(); !slices.Equal(got, want) {
		s.Fatalf("the agent got %q, want %q", got, want)
	}
}

func wantReason(t *testing.T, err error, reason string) {
	t.Helper()
	if err == nil || rpc.AsError(err).Reason != reason {
		t.Fatalf("got %v, want an error with the reason %s", err, reason)
	}
}

func fate(s *testrig.Sandbox, m *testrig.Message) (settled rpc.Message) {
	s.MustCall(rpc.MethodMessageWait, rpc.MessageWaitParams{ID: m.ID}, &settled)
	return settled
}
