package state

import "agentd/rpc"

// State is the verdict on the evidence.
type State struct {
	Activity rpc.Activity
	Doing    rpc.Doing
	Ready    bool
	HeldBy   rpc.Hold
	Draft    bool
	// InTurn is true during a turn, also while the turn waits for an answer.
	InTurn bool
	// ReadyInTurn is Ready but for the turn: a message for "now" may go in.
	ReadyInTurn bool
	Why         string
}

// Merge decides an agent's state. When the evidence does not say, the state is unknown.
func Merge(e Evidence) State {
	switch e.Process {
	case rpc.ProcessExited:
		return State{Activity: rpc.ActivityUnknown, HeldBy: rpc.HoldExited, Why: "the program has exited"}
	case rpc.ProcessShell:
		return State{Activity: rpc.ActivityUnknown, HeldBy: rpc.HoldShell, Why: "a shell is in the foreground, not an agent"}
	}
	view := e.View
	turnWhy := turnEvidence(e)
	asks := view.Question != nil || view.Signal == SignalBlocked
	starting := e.Process == rpc.ProcessStarting || view.Starting
	takesKeys := view.Box != BoxAbsent && !view.Menu

	s := State{Draft: view.Box == BoxDraft, InTurn: turnWhy != "" || view.Signal == SignalBlocked}
	s.ReadyInTurn = takesKeys && view.Finished && !s.Draft && !asks && !starting

	switch {
	case asks:
		s.Activity = rpc.ActivityWaiting
	case starting:
		s.Activity = rpc.ActivityUnknown
	case s.InTurn:
		s.Activity, s.Doing = rpc.ActivityWorking, turnDoing(e)
	case view.Background:
		s.Activity, s.Doing = rpc.ActivityWorking, rpc.DoingBackground
	case takesKeys:
		s.Activity = rpc.ActivityIdle
	default:
		s.Activity = rpc.ActivityUnknown
	}

	switch {
	case view.Question != nil:
		s.HeldBy, s.Why = rpc.HoldQuestion, "the screen shows a question"
	case asks:
		s.HeldBy, s.Why = rpc.HoldQuestion, "the CLI signals that it is blocked"
	case starting:
		s.HeldBy, s.Why = rpc.HoldStarting, "the CLI does not take input yet"
	case s.InTurn:
		s.HeldBy, s.Why = rpc.HoldTurn, turnWhy
	case s.Draft:
		s.HeldBy, s.Why = rpc.HoldDraft, "the input box holds a draft"
	case view.Menu:
		s.HeldBy, s.Why = rpc.HoldUnknown, "a menu or another overlay has the keys"
	case !takesKeys:
		s.HeldBy, s.Why = rpc.HoldUnknown, "no rule knows this screen: it has no input box and no question"
	case !view.Finished:
		s.HeldBy, s.Why = rpc.HoldUnknown, "the screen is being redrawn"
	default:
		s.Ready, s.Why = true, "the input box is live and empty, and no turn runs"
	}
	return s
}

// turnEvidence says why a turn is taken to run, or nothing if none does.
func turnEvidence(e Evidence) string {
	view := e.View
	switch {
	case view.Turn:
		return "the screen shows a turn"
	case view.Signal == SignalWorking && !view.Background:
		return "the CLI signals that it works"
	case view.Mute && view.Moving && !view.Signal.AtRest():
		return "the screen's text keeps changing"
	case transcriptHolds(e):
		return "the transcript's latest turn has not ended"
	}
	return ""
}

// transcriptHolds lets a running turn in the transcript yield to later evidence,
// because the file lags and some turns leave no end record.
func transcriptHolds(e Evidence) bool {
	view := e.View
	if e.Transcript.Turn != rpc.TurnRunning {
		return false
	}
	if view.Signal.AtRest() && (view.Still || !view.SignalAt.Before(e.Transcript.StartedAt)) {
		return false
	}
	return !e.ShowsTurns || !view.Still
}

func turnDoing(e Evidence) rpc.Doing {
	switch {
	case e.View.Doing != "":
		return e.View.Doing
	case e.Transcript.Turn == rpc.TurnRunning && e.Transcript.Doing != "":
		return e.Transcript.Doing
	}
	return rpc.DoingThinking
}
