package aca

import (
	"slices"
	"time"

	"agentd/rpc"
)

// Apply folds one event into the session. Nothing else changes its turns and calls.
func (s *Session) Apply(e Event) {
	s.Retrying = e.Kind == EventRetry || (s.Retrying && e.Kind == EventUsage)
	switch e.Kind {
	case EventBegin:
		s.begin(e.At)
	case EventWork, EventRetry:
		s.running(e.At)
	case EventPrompt:
		turn := s.running(e.At)
		turn.Prompts = append(slices.Clip(turn.Prompts), e.Text)
	case EventLatePrompt:
		turn := s.last(e.At)
		turn.StartedAt, turn.Prompts = e.At, append([]string{e.Text}, turn.Prompts...)
		if e.At.Before(s.StartedAt) {
			s.StartedAt = e.At
		}
	case EventText:
		s.running(e.At).Reply = e.Text
	case EventCall:
		s.running(e.At)
		s.dropCall(e.Call.ID)
		s.Calls, e.ID = append(s.Calls, e.Call), e.Call.ID
	case EventResult:
		s.Touch(e.At)
		s.dropCall(e.ID)
		// Clones share the list, so it is never changed in place.
		s.Results = append(slices.Clip(s.Results[max(0, len(s.Results)+1-keptResults):]), e.ID)
	case EventCallsOver:
		s.Calls = nil
	case EventFailure:
		e.How = rpc.TurnError
		e.diagnose()
		s.end(&e)
	case EventEnd:
		s.end(&e)
	case EventCompaction:
		s.Touch(e.At)
		s.Context.Used = 0 // It is not known until the next reply.
	case EventRewind:
		s.rewind(e.Branch, e.At)
	case EventUsage, EventGap:
	}
	if s.listener != nil {
		if len(s.Turns) > 0 && !s.rewound {
			s.Turns[len(s.Turns)-1].Place = s.listener.Place
		}
		s.listener.Hear(e)
	}
}

func (s *Session) begin(at time.Time) {
	if s.Latest().State == rpc.TurnRunning {
		s.End(rpc.TurnInterrupted, at)
	}
	s.Touch(at)
	s.Earlier, s.rewound = s.Branch(), false
	if len(s.Turns) == KeptTurns {
		s.Turns = slices.Delete(s.Turns, 0, 1)
	}
	s.Turns = append(s.Turns, Turn{State: rpc.TurnRunning, StartedAt: at})
}

// running returns the running turn. It starts one where the turn's start was not read.
func (s *Session) running(at time.Time) *Turn {
	s.Touch(at)
	if latest := s.Latest(); s.rewound || latest.State != rpc.TurnRunning && !latest.Guessed {
		s.Begin(at)
	}
	turn := s.last(at)
	turn.State, turn.EndedAt, turn.Guessed, turn.Failure = rpc.TurnRunning, time.Time{}, false, ""
	turn.Cause, turn.ResetsAt = "", time.Time{}
	return turn
}

// last returns the latest turn, whatever its state. It starts one if there is none.
func (s *Session) last(at time.Time) *Turn {
	if len(s.Turns) == 0 {
		s.Begin(at)
	}
	return &s.Turns[len(s.Turns)-1]
}

func (s *Session) end(e *Event) {
	turn := s.last(e.At)
	s.Touch(e.At)
	turn.State, turn.EndedAt, turn.Guessed, turn.Failure = e.How, e.At, e.Guessed, e.Text
	turn.Cause, turn.ResetsAt = e.Cause, e.ResetsAt
	s.Calls = nil
}

func (s *Session) dropCall(id string) {
	s.Calls = slices.DeleteFunc(s.Calls, func(call Call) bool { return call.ID == id })
}

func (s *Session) rewind(branch []Turn, at time.Time) {
	if last := len(branch) - 1; last >= 0 && branch[last].State == rpc.TurnRunning {
		branch = slices.Clone(branch)
		branch[last].State = rpc.TurnInterrupted
	}
	s.Earlier, s.rewound, s.RewoundAt = branch, true, at
}
