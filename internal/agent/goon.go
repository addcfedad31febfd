package agent

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"agentd/rpc"
	"agentd/store"
)

// GoOnText is the message by which agentd has an agent go on after a limit.
const GoOnText = "The usage limit has reset. Continue the task where you stopped, and do not repeat what is done."

const (
	goOnPrefix = store.OwnKey + "limit:"
	// resetMargin allows for a provider's clock that is behind ours.
	resetMargin = 2 * time.Second
	// ownWithin is how long after the reset a CLI that has said that it will go on gets to do so.
	ownWithin = 3 * time.Minute
	// Each try that meets the limit again doubles the wait. It starts longer if no reset is known.
	firstBackoff, blindBackoff, lastBackoff = 15 * time.Second, 5 * time.Minute, time.Hour
	maxTries                                = 10
	// workedAfter is how long a turn must have run for its limit to be a new one.
	workedAfter = 10 * time.Minute
	// askAgainAfter is how long a GoOn waits for its answer, which a full disk may keep back.
	askAgainAfter = 30 * time.Second
)

func isGoOn(m *message) bool { return strings.HasPrefix(m.Key, goOnPrefix) && m.Text == GoOnText }

func (a *Agent) goOnKey() string {
	return goOnPrefix + strconv.FormatInt(a.record.State.Limit.At.UnixMicro(), 10)
}

// planToGoOn works out whether and when the limited agent goes on unasked, and at that time sees to it.
func (a *Agent) planToGoOn() {
	l, stored := &a.limit, &a.record.State.Limit
	if a.report.View.GoesOn && (l.liftedAt.IsZero() || !a.passed(l.liftedAt.Add(ownWithin))) {
		l.continuesAt = l.failure.ResetsAt
		return
	}
	if slices.ContainsFunc(a.queue.waiting, isGoOn) || (a.queue.expected != nil && isGoOn(a.queue.expected.of)) {
		l.continuesAt = a.goOnAt()
		return
	}
	// In a new conversation there is nothing to go on with, so that is left to a person.
	stored.Left = stored.Left || a.session.movedAt.After(stored.At)
	takenUp := slices.ContainsFunc(a.queue.waiting, func(m *message) bool { return !m.Paused && a.takesWorkUp(m) })
	switch {
	case stored.Sent || stored.Left || stored.Overruled || takenUp:
	case stored.Tries < maxTries && a.ContinuesAfterLimit != nil && a.ContinuesAfterLimit():
		l.continuesAt = a.goOnAt()
		if a.reached(l.continuesAt) && a.isAtRest() && a.passed(l.askedAt.Add(askAgainAfter)) {
			// The turn that completes ends this pause, so the queue runs once the work is done, and not before.
			a.pause(time.Time{})
			l.askedAt = a.now
			a.passed(l.askedAt.Add(askAgainAfter))
			a.emit(GoOn{Key: a.goOnKey()})
		}
	case l.failure.Lifted:
		stored.Left, a.record.State.Unseen = true, true
	}
}

func (a *Agent) goOnAt() time.Time {
	stored := &a.record.State.Limit
	if stored.Failure.ResetsAt.IsZero() {
		return stored.At.Add(min(blindBackoff<<stored.Tries, lastBackoff))
	}
	at := stored.Failure.ResetsAt.Add(resetMargin)
	if stored.Tries == 0 {
		return at
	}
	return slices.MaxFunc([]time.Time{at, stored.At.Add(min(firstBackoff<<(stored.Tries-1), lastBackoff))}, time.Time.Compare)
}

// isAtRest is true when all the evidence is in, and shows neither a turn nor a menu nor a person's draft.
func (a *Agent) isAtRest() bool {
	return a.verdict.Ready && a.link.connected && !a.changing && a.record.State.Turn == rpc.TurnError &&
		!a.queue.busy() && a.queue.expected == nil && a.firstReadIsOver()
}

func (WentOn) apply(a *Agent) { a.record.State.Limit.Sent = true }

// withdrawGoOn cancels a queued word to go on that is no longer needed. One with keepKey stays.
func (a *Agent) withdrawGoOn(keepKey string) {
	if i := slices.IndexFunc(a.queue.waiting, isGoOn); i >= 0 && a.heardFrom() {
		if m := a.queue.waiting[i]; m.Status == rpc.StatusQueued && m != a.queue.marking && m.Key != keepKey {
			a.settle(m, rpc.StatusCancelled, "the agent has gone on without it")
		}
	}
}

// AfterLimit says how the work of a message whose turn failed has ended, or that it goes on past a limit.
func (a *Agent) AfterLimit(message string) rpc.Turn {
	stored := &a.record.State
	switch {
	case stored.Limit.Message != message:
		return rpc.TurnError
	case !a.heardFrom() || a.checkpoints.closing || !a.limit.continuesAt.IsZero():
		return rpc.TurnRunning
	}
	return stored.Turn
}
