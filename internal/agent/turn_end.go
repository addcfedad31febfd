package agent

import (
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

// turnOutcome says how the running turn has ended, or that it still runs. Once the turn looks over,
// the best evidence decides: the transcript, then the exit of the program, then the screen and the signals.
func (a *Agent) turnOutcome() rpc.Turn {
	view := &a.report.View
	recorded, isRecorded := a.recordedTurn()
	recordedEnd := isRecorded && recorded.State.Ended()
	promptBack := view.Question == nil && view.Box != state.BoxAbsent && view.Finished
	signalled := view.Signal == state.SignalDone || view.Signal == state.SignalError
	looksOver := promptBack || signalled || (recordedEnd && !recorded.Guessed)
	if a.running() && (a.verdict.InTurn || a.queue.expected != nil || !looksOver) {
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

// endTurn stores a turn's end, and pauses the queue or lets it go on.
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
