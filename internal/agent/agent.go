package agent

import (
	"reflect"
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
	"agentd/store"
)

// Agent is all that is known of one managed agent. It is not safe for concurrent use.
type Agent struct {
	// ContinuesAfterLimit reports whether on_limit is "continue". It is asked only while a limit has stopped the agent.
	ContinuesAfterLimit func() bool

	record store.Agent
	// saved is the state as it was last given to SaveState.
	saved store.State
	// clis finds the CLI of a kind, and cli is that of the program in the foreground.
	clis func(kind string) *aca.CLI
	cli  *aca.CLI

	link    link
	report  holder.Report
	session session
	turn    turn
	queue   queue
	limit   limit
	server  server

	checkpoints checkpoints
	// changing is true during a resume or a removal.
	changing bool

	// verdict is worked out anew in each step.
	verdict state.State
	stuck   stuck
	unread  unreadQuestion
	// shownProcess is the state of the program as clients last saw it.
	shownProcess rpc.Process

	clock
	effects []Effect
}

// New returns an agent as the store has it. Its first input is Restored or Launched.
func New(record store.Agent, clis func(kind string) *aca.CLI) *Agent {
	a := &Agent{record: record, saved: record.State, clis: clis, cli: clis(record.Launch.Kind)}
	a.report = holder.Report{Kind: record.Launch.Kind, Process: rpc.ProcessStarting, Turns: record.State.Turns}
	if record.State.Exited {
		a.report.Process, a.report.ExitCode = rpc.ProcessExited, record.State.ExitCode
	}
	return a
}

// Step takes an input, and works out all that follows. It returns what is to be done, in order,
// and when to call it again with Tick, or the zero time if nothing is due.
func (a *Agent) Step(now time.Time, input Input) (effects []Effect, due time.Time) {
	a.advance(now)
	input.apply(a)

	// The order matters. First comes what the evidence says, and what has become of messages and turns.

	a.trackTimes()
	a.followDirectory()
	a.verdict = state.Merge(a.evidence())
	a.takeBackOffer()
	a.trackDelivery()
	a.trackTurn()
	a.trackNumbers()
	a.trackCheckpoints()
	a.trackReplies()

	// Then comes all that can shut a gate, and only then the choice of a message.
	a.holdForOwnMessages()
	a.trackLimit()
	a.trackServer()
	a.turn.tooYoung = a.tooSoonToInterrupt()
	next := a.takeNext()

	// Clients and the store get the result.
	a.trackUnreadQuestion()
	a.trackStuck()

	a.publish()
	a.publishMessages()
	if !reflect.DeepEqual(&a.record.State, &a.saved) {
		a.saved = a.record.State
		a.emit(SaveState{a.record})
	}
	if next != nil {
		// Marking the message as sending comes last, because it waits for the disk.
		a.emit(*next)
	}
	effects, a.effects = a.effects, nil
	return effects, a.due
}

func (a *Agent) emit(effect Effect) { a.effects = append(a.effects, effect) }

// Record returns the agent as the store is to have it.
func (a *Agent) Record() store.Agent { return a.record }
