package usage

import (
	"cmp"
	"errors"
	"hash/maphash"
	"math"
	"slices"
	"sync"
	"time"
	"unique"

	"agentd/aca"
	"agentd/internal/conversation"
	"agentd/rpc"
)

// ledger is the requests of one transcript.
type ledger struct {
	key  conversation.SourceKey
	kind string
	// reading is held while the transcript is read. To change the rest takes both it and the meter's lock.
	reading sync.Mutex

	// born is when the file was made.
	born     int64
	size     int64
	modified time.Time
	bookmark conversation.Bookmark
	// parent is set for a subagent.
	session, parent, cwd string
	requests             []request
}

// request is kept small, as there may be millions.
type request struct {
	// key is a hash of the request's id, or 0 if it has none.
	key uint64
	// at is in Unix microseconds.
	at     int64
	model  unique.Handle[string]
	tokens tokens
	// copied is the transcript's own word that another session made it.
	copied bool
	counts bool
}

// tokens are the input, the output, and the cache's reads and writes.
type tokens [4]uint32

func (t *tokens) raise(to tokens) {
	for i := range t {
		t[i] = max(t[i], to[i])
	}
}

func (t tokens) usage() rpc.Usage {
	return rpc.Usage{Input: int64(t[0]), Output: int64(t[1]), CacheRead: int64(t[2]), CacheWrite: int64(t[3])}
}

var seed = maphash.MakeSeed()

func newRequest(kind string, used aca.Usage, at time.Time) request {
	r := request{at: at.UnixMicro(), model: unique.Make(used.Model), copied: used.Copied}
	for i, count := range [...]int{used.Input, used.Output, used.CacheRead, used.CacheWrite} {
		r.tokens[i] = uint32(min(max(count, 0), math.MaxInt32))
	}
	if used.Request != "" {
		r.key = maphash.Comparable(seed, [...]string{kind, used.Request})
	}
	return r
}

func (l *ledger) holds(source conversation.Source) bool {
	return l.size == source.Size && l.modified.Equal(source.Modified)
}

// news is what one reading of a transcript found.
type news struct {
	requests []request
	// whole is true if the reading began at the start.
	whole    bool
	born     int64
	session  aca.Session
	bookmark conversation.Bookmark
	err      error
}

func (l *ledger) readNews(source conversation.Source) (n news) {
	n.born = born(l.key.Path)
	listener := &aca.Listener{Hear: func(e aca.Event) {
		if e.Kind != aca.EventUsage {
			return
		}
		r := newRequest(l.kind, e.Usage, cmp.Or(e.At, source.Modified))
		r.copied = r.copied || e.At.Before(source.StartedAt)
		if last := len(n.requests) - 1; last >= 0 && r.key != 0 && r.key == n.requests[last].key {
			n.requests[last].tokens.raise(r.tokens)
		} else {
			n.requests = append(n.requests, r)
		}
	}}
	if n.whole = l.bookmark == "" || source.Size <= l.size; !n.whole {
		n.session, n.bookmark, n.err = source.Read(l.bookmark, listener)
	}
	if n.whole = n.whole || errors.Is(n.err, conversation.ErrRewritten); n.whole {
		n.session, n.bookmark, n.err = source.Read("", listener)
	}
	return n
}

// take adds the news, and returns the first request that is new. Replaced is true if earlier ones have gone.
// After an error the ledger stays as it was, so the transcript is read again next time.
func (l *ledger) take(n news, source conversation.Source) (first int, replaced bool) {
	if n.err != nil {
		return len(l.requests), false
	}
	if n.whole {
		// A session in a database is read whole each time, but has most often only grown.
		same := func(a, b request) bool { return a.key == b.key && a.tokens == b.tokens }
		if known := len(l.requests); known <= len(n.requests) && slices.EqualFunc(l.requests, n.requests[:known], same) {
			n.requests = n.requests[known:]
		} else {
			l.requests, replaced = nil, true
		}
	}
	first, l.requests = len(l.requests), append(l.requests, n.requests...)
	l.born, l.size, l.modified, l.bookmark = n.born, source.Size, source.Modified, n.bookmark
	l.session, l.cwd = cmp.Or(n.session.ID, l.session), cmp.Or(l.cwd, n.session.Cwd)
	if n.session.Sidechain {
		l.parent = n.session.Parent
	}
	return first, replaced
}
