package agent

import (
	"agentd/aca"
	"agentd/rpc"
	"agentd/store"
)

// NextRun is what a resume needs to know of an exited agent.
type NextRun struct {
	Record store.Agent
	// Session is the latest conversation, and is empty if the next run's CLI could not go on with it.
	Session rpc.Transcript
	// HadTurn is true if that conversation had a turn, even if its transcript has gone.
	HadTurn bool
}

// NextRun says how to resume the agent.
func (a *Agent) NextRun() NextRun {
	next, s := NextRun{Record: a.record}, &a.session
	launch, state := &next.Record.Launch, &next.Record.State
	if a.report.InShell {
		state.Dir = ""
	} else if launch.Kind == aca.Generic && s.binding.Path != "" {
		// A wrapper's CLI has shown what it is.
		launch.Kind = s.kind
	}
	if s.kind != launch.Kind || a.clis(launch.Kind).Transcripts == nil {
		return next
	}
	next.Session = s.binding
	// After /clear, the agent's last turn may be an earlier conversation's.
	next.HadTurn = (s.binding.SessionID != "" && s.binding.SessionID == state.Prompted) ||
		(len(s.earlier) == 0 && (state.Turn == rpc.TurnRunning || state.Turn.Ended()))
	return next
}
