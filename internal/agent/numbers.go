package agent

import (
	"slices"

	"agentd/aca"
	"agentd/rpc"
	"agentd/store"
)

// numberTurn gives the turn that has just begun the next number.
func (a *Agent) numberTurn() {
	latest := &a.record.State.Latest
	*latest = store.Turn{Number: latest.Number + 1, State: rpc.TurnRunning, StartedAt: a.stamp()}
}

// trackNumbers keeps the stored form of the latest turn up to date.
func (a *Agent) trackNumbers() {
	stored := &a.record.State
	if stored.Latest.Number == 0 && stored.Turn == rpc.TurnRunning {
		// The turn began under a release that did not number them.
		a.numberTurn()
	}
	if stored.Latest.Number == 0 {
		return
	}
	a.placeTurns()
	a.tieMessages()
	if stored.Latest.State = stored.Turn; stored.Turn.Ended() && stored.Latest.EndedAt.IsZero() {
		stored.Latest.EndedAt = stored.TurnEndedAt
	}
	if stored.Latest != a.saved.Latest {
		a.emit(SaveTurn{stored.Latest})
	}
}

// placeTurns finds the latest turn in the transcript. Where that has more turns than were seen
// to begin, as after a time with no daemon, each gets a number of its own.
func (a *Agent) placeTurns() {
	stored, s := &a.record.State, &a.session
	latest := &stored.Latest
	first := slices.IndexFunc(s.Turns, func(turn aca.Turn) bool {
		if latest.SessionID == "" {
			return a.session.notBefore(turn.StartedAt, stored.TurnAfter)
		}
		return latest.SessionID == s.binding.SessionID && turn.StartedAt.Equal(latest.RecordedAt)
	})
	for i := first; i >= 0 && i < len(s.Turns); i++ {
		recorded := s.Turns[i]
		if stored.Turn != rpc.TurnRunning && recorded.StartedAt.After(stored.TurnEndedAt) {
			return // That one is yet to be seen to begin.
		}
		if i > first {
			if !recorded.StartedAt.After(latest.RecordedAt) {
				return // Turns that start at the same time could not be told apart later.
			}
			a.tieMessages()
			latest.State, latest.EndedAt = s.Turns[i-1].State, s.Turns[i-1].EndedAt.UTC()
			a.emit(SaveTurn{*latest})
			a.numberTurn()
		}
		latest.SessionID, latest.RecordedAt = s.binding.SessionID, recorded.StartedAt.UTC()
		latest.Unprompted = len(recorded.Prompts) == 0
	}
}

// tieMessages gives the latest turn's number to the messages that started or joined it.
func (a *Agent) tieMessages() {
	latest := &a.record.State.Latest
	for _, m := range a.queue.followed {
		if m.Status != rpc.StatusDelivered || m.TurnNumber == latest.Number {
			continue
		}
		a.turnOf(m) // This brings m.recordedAt up to date.
		belongs := m.TurnNumber == 0 && (m.joined || !latest.StartedAt.Before(m.SentAt))
		if !m.recordedAt.IsZero() && latest.SessionID != "" {
			// A CLI may keep a message that came during one turn for the next, and the transcript tells.
			belongs = m.recordedAt.Equal(latest.RecordedAt)
		}
		if belongs {
			if m.TurnNumber = latest.Number; latest.Message == "" && !latest.StartedAt.Before(m.SentAt) {
				latest.Message = m.ID
			}
			a.saveAndPublish(m)
		}
	}
}
