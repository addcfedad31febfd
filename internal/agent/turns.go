package agent

import (
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// turn is what the daemon remembers of the latest turn, beside the stored state.
type turn struct {
	beganAt time.Time
	// overAt is when the turn first looked over, as when the input box came back.
	overAt time.Time
	// onlyRecordedAt is when the transcript told of the turn. It is zero once the holder has told of it too.
	onlyRecordedAt time.Time
	// tooYoung is true while an interrupt has to wait.
	tooYoung bool
	// madeWay is true if it was interrupted for a message, not by a person.
	madeWay bool
	// afterError is true if the turn before it failed.
	afterError bool
}

// trackTurn follows the latest turn through its start, its end and the transcript's last word.
func (a *Agent) trackTurn() {
	if !a.heardFrom() {
		return
	}
	if a.record.State.Turn != rpc.TurnRunning && a.turnBegan() {
		a.beginTurn()
	}
	if a.report.Turns > a.record.State.Turns {
		a.turn.onlyRecordedAt = time.Time{}
	}
	a.record.State.Turns = a.report.Turns
	if sending := a.queue.sending; sending != nil && sending.When == rpc.WhenInterrupt && a.report.Interrupted {
		a.turn.madeWay = true
	}
	if a.record.State.Turn == rpc.TurnRunning {
		if outcome := a.turnOutcome(); outcome.Ended() {
			a.endTurn(outcome)
		} else if !a.verdict.InTurn && !a.turn.overAt.IsZero() {
			a.holdAsTurn("the turn's end waits for the transcript to say how it went")
		}
	} else if recorded, ok := a.recordedTurn(); ok && recorded.State.Ended() && !recorded.Guessed && recorded.State != a.record.State.Turn {
		// The transcript has the last word on how a turn ended, even when it comes late.
		a.record.State.Turn = recorded.State
		a.pauseOrGoOn()
	}
	if a.report.Looked {
		a.record.State.See()
	}
}

// turnBegan reports whether a new turn has begun: the holder has counted one, or the transcript has one
// that started after the last one ended. The second also finds a turn that was too short for the screen to show.
func (a *Agent) turnBegan() bool {
	latest := a.session.Latest()
	return (a.report.Turns > a.record.State.Turns && !a.countsLate()) ||
		(a.running() && latest.State != rpc.TurnNone && latest.StartedAt.After(a.record.State.TurnEndedAt) && (a.verdict.InTurn || latest.State.Ended()))
}

// countsLate reports whether the holder's news of a turn is of the one that the transcript has already ended.
// A request that is refused at once may leave the screen no time to show its turn.
func (a *Agent) countsLate() bool {
	const lateWithin = 5 * time.Second
	stored := &a.record.State
	return !a.turn.onlyRecordedAt.IsZero() && !a.verdict.InTurn && !a.queue.busy() &&
		!stored.LastSend.After(stored.TurnEndedAt) && a.now.Sub(stored.TurnEndedAt) < lateWithin
}

// beginTurn numbers a new turn, and forgets what held only for the last one.
func (a *Agent) beginTurn() {
	a.turn = turn{beganAt: a.now, onlyRecordedAt: a.now, afterError: a.record.State.Turn == rpc.TurnError}
	a.record.State.Turn, a.record.State.TurnAfter, a.record.State.Unseen = rpc.TurnRunning, a.record.State.TurnEndedAt, false
	if past := a.record.State.Latest.RecordedAt.Add(time.Millisecond); !a.record.State.Latest.RecordedAt.IsZero() && past.After(a.record.State.TurnAfter) {
		// The turn before may have ended in the millisecond in which it began, and its record is not this one's.
		a.record.State.TurnAfter = past
	}
	a.record.State.Check.Failure, a.limit.failure, a.limit.continuesAt = "", nil, time.Time{}
	a.numberTurn()
	a.queue.turnBegan()
	a.emit(RecheckSession{})
	if verdict := a.verdict; !verdict.InTurn && a.running() {
		// It is over already, but subscribers are still to see that it ran.
		a.holdAsTurn("a turn has started")
		a.publish()
		a.verdict = verdict
	}
}

// recordedTurn returns the transcript's record of the latest turn, if the file has caught up.
func (a *Agent) recordedTurn() (aca.Turn, bool) {
	latest := a.session.Latest()
	return latest, latest.State != rpc.TurnNone && a.session.notBefore(latest.StartedAt, a.record.State.TurnAfter)
}
