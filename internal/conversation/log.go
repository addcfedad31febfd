package conversation

import (
	"context"
	"sync"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// keptFor is how long after its last page a conversation's outlines stay in memory.
const keptFor = time.Minute

// Story says what an agent's conversation consists of.
type Story struct {
	// Agent is the agent's id, and Name is for errors.
	Agent, Name string
	// Sessions are oldest first.
	Sessions []Session
	// Managed is true if the turns have the numbers in Turns. Otherwise they are counted.
	Managed bool
	Turns   []NumberedTurn
	// Seen reports whether a person has seen a turn's end. number may be 0, and last marks the latest turn.
	Seen func(number int, startedAt time.Time, last bool) bool
}

// Session is one of an agent's sessions.
type Session struct {
	CLI *aca.CLI
	rpc.Transcript
}

// NumberedTurn is a turn that agentd has seen run. StartedAt is as its transcript has it.
type NumberedTurn struct {
	Number    int
	State     rpc.Turn
	SessionID string
	StartedAt time.Time
}

// logSizes are how much of a file's end is read at first, and how many entries fill a page.
type logSizes struct {
	firstReach  int64
	pageEntries int
}

var usualSizes = logSizes{firstReach: 256 << 10, pageEntries: 500}

// logs has what is kept between the pages of conversations.
type logs struct {
	sizes logSizes

	mu      sync.Mutex
	caches  map[string]*logCache
	changed chan struct{}
}

// logCache is that of one agent. Its requests take turns, and hold up no other's.
type logCache struct {
	// busy holds a token while the cache is in use.
	busy     chan struct{}
	expiry   *time.Timer
	problems *problems
	outlines map[string]*outline
	// ahead has the turns from the end of the latest page on. It holds while the outlines' changes are as many,
	// and spares each page of a long reading the walk back from the end.
	ahead struct {
		turns   []*turn
		changes int
	}
	// shown is the turn whose entries were made last, since a long one fills many pages.
	shown struct {
		of      shownKey
		entries []rpc.LogEntry
	}
}

type shownKey struct {
	turn     turn
	restarts int
	tools    bool
}

// Page reads one page of a conversation, on the caller's goroutine. It leaves LogParams.Wait to the caller.
func (l *Library) Page(ctx context.Context, story *Story, params rpc.LogParams) (rpc.LogPage, error) {
	cache := l.logs.cache(story.Agent, &l.problems)
	select {
	case cache.busy <- struct{}{}:
	case <-ctx.Done():
		return rpc.LogPage{}, ctx.Err()
	}
	defer func() {
		cache.expiry.Reset(keptFor)
		<-cache.busy
	}()
	cache.expiry.Stop()
	w := walk{ctx: ctx, Story: story, cache: cache, sizes: l.logs.sizes, fresh: map[*outline]bool{}, numbers: map[int64][]*NumberedTurn{}}
	for i, turn := range story.Turns {
		start := turn.StartedAt.UnixMicro()
		w.numbers[start] = append(w.numbers[start], &story.Turns[i])
	}
	return (&pager{walk: w, params: params, page: rpc.LogPage{Entries: []rpc.LogEntry{}}}).read()
}

// Changed returns a channel that is closed once any transcript has changed.
func (l *Library) Changed() <-chan struct{} {
	l.logs.mu.Lock()
	defer l.logs.mu.Unlock()
	if l.logs.changed == nil {
		l.logs.changed = make(chan struct{})
	}
	return l.logs.changed
}

func (s *logs) wake() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

func (s *logs) cache(agent string, problems *problems) *logCache {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.caches == nil {
		s.caches = map[string]*logCache{}
	}
	if s.caches[agent] == nil {
		s.caches[agent] = &logCache{
			busy: make(chan struct{}, 1), problems: problems, outlines: map[string]*outline{},
			expiry: time.AfterFunc(keptFor, func() {
				s.mu.Lock()
				defer s.mu.Unlock()
				delete(s.caches, agent)
			}),
		}
	}
	return s.caches[agent]
}

func (c *logCache) changes() (sum int) {
	for _, o := range c.outlines {
		sum += o.changes
	}
	return sum
}

// entries returns those of a turn. The caller must not change them.
func (c *logCache) entries(t *turn, tools bool) ([]rpc.LogEntry, error) {
	key := shownKey{turn: *t, tools: tools}
	if t.outline != nil {
		key.restarts = t.outline.restarts
	}
	if c.shown.of != key || c.shown.entries == nil {
		entries, err := t.entries(tools)
		if err != nil {
			return nil, err
		}
		c.shown.of, c.shown.entries = key, entries
	}
	return c.shown.entries, nil
}
