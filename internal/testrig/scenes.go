package testrig

import (
	"slices"
	"testing"

	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// WithFake makes the test parallel, and returns a sandbox with a fake agent that is ready.
func WithFake(t *testing.T, faults fake.Faults) (*Sandbox, *Fake) {
	t.Helper()
	t.Parallel()
	s := New(t)
	agent := s.StartFake(faults)
	agent.AwaitReady()
	return s, agent
}

// WithBusyFake is WithFake with the agent in a turn, which lasts until Release("gate").
func WithBusyFake(t *testing.T) (*Sandbox, *Fake) {
	t.Helper()
	s, agent := WithFake(t, fake.Faults{})
	agent.Send("hold gate").AwaitDelivered()
	return s, agent
}

// WantPrompts checks all that the agent has been given, once its queue has drained.
func (f *Fake) WantPrompts(want ...string) {
	f.s.t.Helper()
	f.AwaitReady()
	if got := f.Prompts(); !slices.Equal(got, want) {
		f.s.Fatalf("the agent got %.100q, want %.100q", got, want)
	}
}

// Fate waits until the message is settled, whichever way.
func (m *Message) Fate() (settled rpc.Message) {
	m.s.t.Helper()
	m.s.MustCall(rpc.MethodMessageWait, rpc.MessageWaitParams{ID: m.ID}, &settled)
	return settled
}

// WantReason checks that a call was refused for that reason.
func WantReason(t *testing.T, err error, reason string) {
	t.Helper()
	if err == nil || rpc.AsError(err).Reason != reason {
		t.Fatalf("got %v, want an error with the reason %s", err, reason)
	}
}
