package daemon

import (
	"slices"
	"time"

	"agentd/internal/conversation"
	"agentd/rpc"
	"agentd/store"
)

// story is an agent's conversation as it stood at one moment.
type story struct {
	conversation.Story
	// runner is nil for an observed session.
	runner *runner
	// onlySession is set where one of a managed agent's earlier sessions is asked for.
	onlySession string
	// agent and latest are as they stood, and changed closes at the next change of any transcript.
	// A client that follows the log waits for one of the three to change.
	agent   rpc.Agent
	latest  store.Turn
	changed <-chan struct{}
}

// storyOf says which transcripts an agent's conversation is in. With settled, it first waits for the transcript
// to catch up with a turn that has just ended.
func (d *daemon) storyOf(c *call, nameOrID string, settled bool) (*story, error) {
	s := &story{changed: d.library.Changed()}
	var err error
	if s.agent, err = d.findEvenRemoved(nameOrID); err != nil {
		owner := d.formerOwner(nameOrID)
		if owner == nil {
			return nil, err
		}
		s.agent, s.onlySession = owner.shown(), nameOrID
	}
	s.Agent, s.Name, s.Managed = s.agent.ID, s.agent.Name, s.agent.Managed
	if !s.Managed {
		if s.agent.Transcript != nil {
			s.Sessions = []conversation.Session{{CLI: d.settings.cli(s.agent.Kind), Transcript: *s.agent.Transcript}}
		}
		// Whoever typed the latest prompt has seen all before it.
		s.Seen = func(_ int, _ time.Time, last bool) bool {
			return !last || !s.agent.Unseen && s.agent.Turn != rpc.TurnRunning
		}
		return s, nil
	}
	if s.runner, err = d.managed(s.Agent); err != nil {
		return nil, err
	}
	if settled {
		s.runner.awaitTranscript(c)
	}
	return s, d.completeStory(s)
}

// formerOwner returns the agent that has left the session with that id, or nil.
func (d *daemon) formerOwner(sessionID string) *runner {
	for _, r := range d.runners() {
		bindings, _ := d.store.Bindings(r.id) // Without them the session is not found.
		if slices.ContainsFunc(bindings, func(b store.Binding) bool { return b.SessionID == sessionID }) {
			return r
		}
	}
	return nil
}

// completeStory adds a managed agent's sessions to its story, with the numbers of its turns and which of them have been seen.
func (d *daemon) completeStory(s *story) error {
	r := s.runner
	var record store.Agent
	if err := r.ask(func() error { record, s.agent = r.agent.Record(), r.shown(); return nil }); err != nil {
		return err
	}
	s.latest = record.State.Latest
	s.Seen = func(number int, startedAt time.Time, _ bool) bool {
		return number != 0 && number <= record.State.SeenTurn || number == 0 && startedAt.Before(record.CreatedAt)
	}
	// A store that cannot be written only makes the numbers less than up to date.
	_ = r.saver.flush()
	bindings, err := d.store.Bindings(r.id)
	if err != nil {
		return err
	}
	if now := s.agent.Transcript; now != nil && !slices.ContainsFunc(bindings, func(b store.Binding) bool { return b.Transcript == *now }) {
		bindings = slices.DeleteFunc(bindings, func(b store.Binding) bool { return b.SessionID == now.SessionID })
		bindings = append(bindings, store.Binding{Kind: s.agent.Kind, Transcript: *now})
	}
	for _, binding := range bindings {
		if cli := d.settings.cli(binding.Kind); cli.Transcripts != nil && (s.onlySession == "" || s.onlySession == binding.SessionID) {
			s.Sessions = append(s.Sessions, conversation.Session{CLI: cli, Transcript: binding.Transcript})
		}
	}
	if len(s.Sessions) == 0 && d.settings.cli(s.agent.Kind).Transcripts == nil {
		return rpc.Errorf(rpc.CodeNotFound, "noTranscript", "%s runs a program that keeps no transcript which agentd can read; agentd peek shows its screen", s.Name)
	}
	turns, err := d.store.Turns(r.id)
	for _, turn := range turns {
		if turn.SessionID != "" {
			s.Turns = append(s.Turns, conversation.NumberedTurn{Number: turn.Number, State: turn.State, SessionID: turn.SessionID, StartedAt: turn.RecordedAt})
		}
	}
	return err
}
