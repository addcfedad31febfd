package agent

import (
	"syscall"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
	"agentd/store"
)

// outcomeWithin is how long a turn's end waits for the transcript to say how it went,
// when the CLI's signals and screen do not.
const outcomeWithin = 1200 * time.Millisecond

// shownWithin is how long a turn that the transcript told of first waits for the holder to
// tell of it too, so that it is not taken for two.
const shownWithin = 700 * time.Millisecond

// recordedWithin is how long an interrupt waits for a new turn's prompt to reach the transcript.
const recordedWithin = 3 * time.Second

// turn is what the daemon remembers of the latest turn, beside the stored state.
type turn struct {
	beganAt time.Time
	// overAt is when the prompt was first seen back.
	overAt time.Time
	// onlyRecordedAt is when the transcript told of it, until the holder has as well.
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
		a.record.State.Turn = recorded.State
		a.pauseOrGoOn()
	}
	if a.report.Looked {
		a.record.State.See()
	}
}

// turnBegan also notices a turn that was too short for the screen to show.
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

// turnOutcome says how the running turn has ended, or that it still runs.
func (a *Agent) turnOutcome() rpc.Turn {
	view := &a.report.View
	recorded, isRecorded := a.recordedTurn()
	recordedEnd := isRecorded && recorded.State.Ended()
	promptBack := view.Question == nil && view.Box != state.BoxAbsent && view.Finished
	signalled := view.Signal == state.SignalDone || view.Signal == state.SignalError
	if a.running() && (a.verdict.InTurn || a.queue.expected != nil || (!promptBack && !signalled && (!recordedEnd || recorded.Guessed))) {
		a.turn.overAt = time.Time{}
		return rpc.TurnRunning
	}
	if a.turn.overAt.IsZero() {
		a.turn.overAt = a.stamp()
	}
	switch {
	case a.running() && !a.passed(a.turn.onlyRecordedAt.Add(shownWithin)):
		return rpc.TurnRunning
	case isRecorded && a.awaitsRecord(recorded):
		return rpc.TurnRunning
	case recordedEnd:
		return recorded.State
	case !a.running():
		return a.outcomeOfExit()
	case (view.Ended == rpc.TurnError || view.Signal == state.SignalError) && a.cli.Transcripts != nil && !a.passed(a.turn.overAt.Add(outcomeWithin)):
		// The transcript is about to say why, which decides what becomes of the queue.
		return rpc.TurnRunning
	case view.Ended.Ended() && !a.mayShowEarlierError():
		return view.Ended
	case view.Signal == state.SignalError:
		return rpc.TurnError
	case view.Signal == state.SignalDone:
		return rpc.TurnCompleted
	case a.report.Interrupted:
		return rpc.TurnInterrupted
	case a.cli.Transcripts != nil && !view.Still && !a.passed(a.turn.overAt.Add(outcomeWithin)):
		return rpc.TurnRunning
	case isRecorded:
		// Only a turn that was cut short leaves no end record.
		return rpc.TurnInterrupted
	case view.Ended.Ended():
		// Whichever turn the error is from, this one left no reply below it.
		return view.Ended
	}
	return rpc.TurnCompleted
}

// awaitsRecord reports whether a transcript that lags may yet tell of the reply that the screen suggests.
// An interrupt may have put the prompt back in the box, so a draft ends the wait.
func (a *Agent) awaitsRecord(recorded aca.Turn) bool {
	view, lag := &a.report.View, a.transcriptLag()
	open := recorded.State == rpc.TurnRunning || recorded.Guessed && recorded.State != rpc.TurnCompleted
	wentWell := a.running() && view.Box == state.BoxEmpty && !view.Ended.Ended() && !a.report.Interrupted
	return lag > 0 && open && wentWell && !a.passed(a.turn.overAt.Add(lag))
}

func (a *Agent) transcriptLag() time.Duration {
	if a.cli.Transcripts == nil {
		return 0
	}
	return a.cli.Transcripts.Lag
}

// mayShowEarlierError reports whether an error on the screen may be that of the turn before. A CLI
// that moves an interrupted prompt back to its box leaves the history as it was before that prompt.
func (a *Agent) mayShowEarlierError() bool {
	view := &a.report.View
	return view.Ended == rpc.TurnError && a.turn.afterError && (a.report.Interrupted || view.Box == state.BoxDraft)
}

// outcomeOfExit tells a crash from an end that someone asked for.
func (a *Agent) outcomeOfExit() rpc.Turn {
	if a.report.Stopped || a.report.ExitCode == nil {
		return rpc.TurnInterrupted
	}
	switch *a.report.ExitCode {
	case 0, signalled + int(syscall.SIGHUP), signalled + int(syscall.SIGINT), signalled + int(syscall.SIGTERM):
		return rpc.TurnInterrupted
	}
	return rpc.TurnError
}

func (a *Agent) endTurn(outcome rpc.Turn) {
	a.record.State.Turn, a.record.State.TurnEndedAt, a.record.State.Unseen = outcome, a.stamp(), true
	if startedAt := a.session.Latest().StartedAt; startedAt.After(a.record.State.TurnEndedAt) {
		// A clock ahead of ours must not make the same turn look new.
		a.record.State.TurnEndedAt = startedAt
	}
	if a.record.State.Check.Due && outcome == rpc.TurnCompleted {
		a.record.State.Check = store.Check{Running: true}
	}
	a.queue.turnEnded(outcome, a.now)
	a.emit(RecheckSession{})
	a.pauseOrGoOn()
}

// pauseOrGoOn keeps queued messages from following a turn that went wrong.
func (a *Agent) pauseOrGoOn() {
	switch {
	case !a.running() || (a.record.State.Turn == rpc.TurnInterrupted && a.turn.madeWay):
	case a.record.State.Turn == rpc.TurnCompleted:
		a.unpause()
	default:
		a.pause(a.turn.overAt)
	}
}

// CanInterrupt reports whether the CLI would act on its interrupt keys now.
func (a *Agent) CanInterrupt() bool { return !a.turn.tooYoung }

// tooSoonToInterrupt reports whether a turn's one interrupt would be wasted now. The holder
// presses no key for a turn that it does not see, and a CLI may draw a turn before it can end it.
func (a *Agent) tooSoonToInterrupt() bool {
	if a.verdict.HeldBy != rpc.HoldTurn {
		return false
	}
	if recorded, ok := a.recordedTurn(); a.session.binding.SessionID != "" && (!ok || len(recorded.Prompts) == 0) &&
		!a.passed(a.turn.beganAt.Add(recordedWithin)) {
		return true
	}
	onScreen := state.Merge(state.Evidence{Process: a.report.Process, View: a.report.View})
	return !onScreen.InTurn
}

// holdAsTurn overrules a verdict that would let a message in too early.
func (a *Agent) holdAsTurn(why string) {
	verdict := &a.verdict
	if verdict.HeldBy != "" && verdict.HeldBy != rpc.HoldDraft && verdict.HeldBy != rpc.HoldUnknown {
		return
	}
	verdict.Ready, verdict.ReadyInTurn, verdict.HeldBy, verdict.Why = false, false, rpc.HoldTurn, why
	if a.record.State.Turn == rpc.TurnRunning {
		verdict.Activity, verdict.Doing = rpc.ActivityWorking, rpc.DoingThinking
	}
}
