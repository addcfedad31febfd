package aca

import (
	"slices"
	"time"

	"agentd/rpc"
)

// keptBranch is how many turns back a rewind can be followed.
const keptBranch = 64

// Branch returns the turns that the conversation now consists of, oldest first. Unlike Turns,
// it lacks those that a rewind has taken back. The caller must not change it.
func (s *Session) Branch() []Turn {
	if s.Rewound() || len(s.Turns) == 0 {
		return s.Earlier
	}
	return append(slices.Clip(s.Earlier[max(0, len(s.Earlier)+1-keptBranch):]), s.Latest())
}

// Current returns the last turn of Branch, or one with the state none.
func (s *Session) Current() Turn {
	switch {
	case !s.Rewound():
		return s.Latest()
	case len(s.Earlier) == 0:
		return Turn{State: rpc.TurnNone}
	}
	return s.Earlier[len(s.Earlier)-1]
}

// Rewound reports whether the conversation has been rewound, with no turn since.
func (s *Session) Rewound() bool { return s.rewound }

// Rewind makes these turns the conversation. None stands also for a point that is not known.
func (s *Session) Rewind(branch []Turn, at time.Time) {
	s.Apply(Event{Kind: EventRewind, Branch: branch, At: at})
}

// ForgetTurns drops all that was read of turns, as before a gap in the lines.
func (s *Session) ForgetTurns() {
	s.Turns, s.Calls, s.Earlier, s.rewound = nil, nil, nil, false
}

// keptPoints bounds Points, which holds up to twice as many.
const keptPoints = 1024

// Points remembers how the conversation stood at its latest entries, for a CLI that names
// the entry to which it goes back.
type Points struct{ newer, older map[string]point }

type point struct {
	earlier []Turn
	// last follows earlier, unless its state is none.
	last Turn
}

// Note remembers the conversation as it stands.
func (p *Points) Note(id string, s *Session) {
	if id == "" {
		return
	}
	if p.newer == nil || len(p.newer) == keptPoints {
		p.newer, p.older = map[string]point{}, p.newer
	}
	last := s.Latest()
	if s.Rewound() {
		last = Turn{State: rpc.TurnNone}
	}
	p.newer[id] = point{s.Earlier, last}
}

// Branch returns the conversation as it stood at an entry, if that is remembered.
func (p *Points) Branch(id string) (branch []Turn, ok bool) {
	found, ok := p.newer[id]
	if !ok {
		found, ok = p.older[id]
	}
	if !ok || found.last.State == rpc.TurnNone {
		return found.earlier, ok
	}
	return append(slices.Clip(found.earlier), found.last), true
}
