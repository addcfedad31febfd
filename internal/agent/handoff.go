package agent

import (
	"slices"
	"time"

	"agentd/aca"
	"agentd/rpc"
	"agentd/store"
)

// BriefKey is the key of the message that tells an agent of the work that it takes over.
const BriefKey = store.OwnKey + "brief"

// The two sides of a handoff, once the store has it.
type (
	// HandedOver says that the agent's work has gone to another.
	HandedOver struct{ store.Handoff }
	// TookOver gives the agent another's work.
	TookOver struct{ store.Handoff }
)

// Queued returns previews of the messages that are yet to go in, in the order accepted.
func (a *Agent) Queued() (queued []store.Message) {
	for _, m := range a.queue.waiting {
		queued = append(queued, m.Message)
	}
	return queued
}

// HandedTo returns the agent's record as it is to be after a handoff. The successor also takes what was left to review.
func (a *Agent) HandedTo(successor string) store.Agent {
	record := a.record
	state := &record.State
	state.See()
	state.HandedTo, state.Review.Through, state.Review.Inherits = successor, state.Latest.Number, false
	if state.Review.Changes != nil {
		state.Review.Changes = &rpc.Changes{}
	}
	return record
}

// Forward returns a queued message, which has its whole text, as it is to be after a handoff to an agent of that CLI.
// If it is still queued, it is that agent's.
func Forward(m store.Message, to string, cli *aca.CLI) store.Message {
	// Nothing may overtake the brief, and neither the pause nor the limit is the new agent's.
	m.When, m.Paused, m.HeldBy = rpc.WhenReady, false, ""
	if m.AtReset {
		m.At, m.AtReset = time.Time{}, false
	}
	switch err := CheckMessage(cli, rpc.SendParams{Text: m.Text, When: m.When, Command: m.Command}); {
	case m.Key == BriefKey:
		m.Status, m.Reason = rpc.StatusCancelled, "a newer brief has taken its place"
	case m.Command && m.Kind != cli.Kind:
		m.Status, m.Reason = rpc.StatusFailed, "it is a command for "+m.Kind+", and the work was handed to "+cli.Kind
	case err != nil:
		m.Status, m.Reason = rpc.StatusFailed, "it could not be handed over: "+err.Error()
	default:
		m.Agent, m.Kind = to, cli.Kind
	}
	m.Shorten()
	return m
}

func (in HandedOver) apply(a *Agent) {
	a.record.State = in.From.State
	for _, ended := range in.Ended {
		a.settle(a.queue.find(ended.ID), ended.Status, ended.Reason)
	}
	a.queue.waiting = nil
}

func (in TookOver) apply(a *Agent) {
	a.record, a.queue.waiting = *in.To, nil
	queue := in.Queue
	if in.Brief != nil {
		queue = slices.Concat([]store.Message{*in.Brief}, queue)
	}
	for _, m := range queue {
		Accepted{m}.apply(a)
	}
	a.emit(CountChanges{})
}

// handoffGate keeps an agent from starting on work that another still has.
func handoffGate(a *Agent, _ *message) rpc.Hold {
	return holdIf(a.record.State.TakingOver, rpc.HoldStarting)
}
