// Package usage counts the tokens of the requests that transcripts record.
//
// A CLI may write one request in several lines, and copy it into a resumed or forked session. It
// counts once, for the session that made it. The counts are kept in memory, and a transcript is
// read again only from where it has grown.
package usage

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"agentd/internal/conversation"
)

// Library lists transcripts.
type Library interface {
	Sources(kind string) ([]conversation.Source, error)
	Family(kind string, sessionIDs []string) ([]conversation.Source, error)
}

// Session names a conversation.
type Session struct{ Kind, ID string }

// Meter knows the requests of the transcripts that it has been asked about.
type Meter struct {
	library Library

	// mu guards the fields below and the ledgers' contents. It is never held while a transcript is read.
	mu      sync.Mutex
	ledgers map[conversation.SourceKey]*ledger
	// originals has the copy of each request that counts. It is nil once requests have gone, until it is made anew.
	originals map[uint64]place
	// surveyed has the kinds of which all transcripts have been read.
	surveyed map[string]bool
}

// place is where a request stands.
type place struct {
	ledger *ledger
	index  int
}

func (p place) request() *request { return &p.ledger.requests[p.index] }

// New returns a meter that has read nothing yet.
func New(library Library) *Meter {
	return &Meter{library: library, ledgers: map[conversation.SourceKey]*ledger{}, surveyed: map[string]bool{}}
}

// All selects every session.
func (m *Meter) All() (Selection, error) {
	ledgers, err := m.survey("")
	return Selection{m, ledgers}, err
}

// Of selects some sessions, with their subagents.
func (m *Meter) Of(sessions []Session) (Selection, error) {
	byKind := map[string][]string{}
	for _, session := range sessions {
		byKind[session.Kind] = append(byKind[session.Kind], session.ID)
	}
	selection := Selection{meter: m}
	for kind, ids := range byKind {
		sources, err := m.library.Family(kind, ids)
		if err != nil {
			return Selection{}, err
		}
		ledgers := m.update(sources)
		if m.missesOriginals(kind, ledgers) {
			if _, err := m.survey(kind); err != nil {
				return Selection{}, err
			}
		}
		selection.ledgers = append(selection.ledgers, ledgers...)
	}
	return selection, nil
}

// missesOriginals reports whether the ledgers hold copies from sessions that may not have been read.
func (m *Meter) missesOriginals(kind string, ledgers []*ledger) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.settle()
	return !m.surveyed[kind] && !m.surveyed[""] && slices.ContainsFunc(ledgers, func(l *ledger) bool {
		return slices.ContainsFunc(l.requests, func(r request) bool { return r.copied && r.counts })
	})
}

// survey reads all the transcripts of a kind, or of all kinds, and forgets those that have gone.
func (m *Meter) survey(kind string) ([]*ledger, error) {
	sources, err := m.library.Sources(kind)
	if err != nil {
		return nil, err
	}
	present := make(map[conversation.SourceKey]bool, len(sources))
	for _, source := range sources {
		present[source.Key] = true
	}
	m.mu.Lock()
	for key, l := range m.ledgers {
		if !present[key] && (kind == "" || l.kind == kind) {
			delete(m.ledgers, key)
			m.originals = nil
		}
	}
	m.mu.Unlock()

	ledgers := m.update(sources)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.surveyed[kind] = true
	return ledgers, nil
}

// update returns the ledgers of some sources, after it has read what is new in them.
func (m *Meter) update(sources []conversation.Source) []*ledger {
	ledgers := make([]*ledger, len(sources))
	var behind []int
	m.mu.Lock()
	for i, source := range sources {
		if m.ledgers[source.Key] == nil {
			m.ledgers[source.Key] = &ledger{key: source.Key, kind: source.CLI.Kind}
		}
		if ledgers[i] = m.ledgers[source.Key]; !ledgers[i].holds(source) {
			behind = append(behind, i)
		}
	}
	m.mu.Unlock()
	conversation.EachInParallel(behind, func(i int) { m.catchUp(ledgers[i], sources[i]) })
	return ledgers
}

func (m *Meter) catchUp(l *ledger, source conversation.Source) {
	l.reading.Lock()
	defer l.reading.Unlock()
	if l.holds(source) {
		return
	}
	news := l.readNews(source)

	m.mu.Lock()
	defer m.mu.Unlock()
	first, replaced := l.take(news, source)
	if replaced {
		m.originals = nil
	}
	for i := first; i < len(l.requests) && m.originals != nil && m.ledgers[l.key] == l; i++ {
		m.enter(place{l, i})
	}
}

// settle decides anew which requests count, if that is not known.
func (m *Meter) settle() {
	if m.originals != nil {
		return
	}
	size := 0
	for _, l := range m.ledgers {
		size += len(l.requests)
	}
	m.originals = make(map[uint64]place, size)
	for _, l := range m.ledgers {
		for i := range l.requests {
			m.enter(place{l, i})
		}
	}
}

// enter makes a request count, unless an earlier copy of it does.
func (m *Meter) enter(p place) {
	key := p.request().key
	p.request().counts = true
	if key == 0 {
		return
	}
	if other, twice := m.originals[key]; twice {
		if compareCopies(other, p) < 0 {
			p, other = other, p
		}
		p.request().tokens.raise(other.request().tokens)
		other.request().counts = false
	}
	m.originals[key] = p
}

// compareCopies puts the original first. A copy that is not marked as one has a later time, or lies in a
// younger file. The rest only makes the choice the same each time.
func compareCopies(a, b place) int {
	if one, other := a.request(), b.request(); one.copied != other.copied {
		if one.copied {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(a.request().at, b.request().at), cmp.Compare(a.ledger.born, b.ledger.born),
		strings.Compare(a.ledger.key.Path, b.ledger.key.Path), strings.Compare(a.ledger.key.SessionID, b.ledger.key.SessionID), cmp.Compare(a.index, b.index))
}
