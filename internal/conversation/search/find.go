package search

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"
	"time"

	"agentd/rpc"
)

const (
	// Only the newest passages that match are ranked, so many of them or so many bytes. That keeps a
	// search for a common word as quick as one for a rare word.
	rankedPassages, rankedBytes = 200, 512 << 10
	// fewTranscripts is how many a query may name. Of more, enough passages pass a filter anyway.
	fewTranscripts = 100
	// A title says what a whole session is about, and a name says so in the person's own words.
	titleWeight, nameWeight = 2, 8
)

// Query is one search.
type Query struct {
	Text string
	// Keep says whether to search the sessions of a kind and a directory.
	Keep  func(kind, cwd string) bool
	Since time.Time
	Limit int
	// NameOf returns the name of the agent that has or had a session, if any.
	NameOf func(kind, sessionID string) string
}

// match is a text that has all the words.
type match struct {
	in *transcript
	passage
	score float64
}

// finder collects the matches of one pattern.
type finder struct {
	Query
	pattern pattern
	// within has the transcripts that are searched, by id. Narrowed is true if others were filtered out.
	within   map[int64]*transcript
	narrowed bool
	since    int64
	matches  []match
	seen     map[[4]string]bool
}

// find returns hits without their agents. It looks for whole words, and if there are none for the starts of words.
func find(ctx context.Context, db *sql.DB, transcripts []*transcript, query Query, words pattern) (rpc.SearchResult, error) {
	f := &finder{Query: query, pattern: words, within: map[int64]*transcript{}, since: math.MinInt64, seen: map[[4]string]bool{}}
	if query.Since.After(time.Unix(0, 0)) {
		f.since = min(query.Since.UnixMicro(), math.MaxInt64/1000) * 1000
	}
	for _, t := range transcripts {
		switch {
		case t.sessionID == "" || t.lastAt == 0:
		case t.lastAt >= f.since && query.Keep(t.kind, t.cwd):
			f.within[t.id] = t
		default:
			f.narrowed = true
		}
	}
	err := f.collect(ctx, db)
	if err == nil && len(f.matches) == 0 && slices.ContainsFunc(words.words, mayGoOn) {
		f.pattern.starts = true
		err = f.collect(ctx, db)
	}
	return f.result(), err
}

func (f *finder) collect(ctx context.Context, db *sql.DB) error {
	if len(f.within) == 0 {
		return nil
	}
	if err := f.collectPassages(ctx, db); err != nil {
		return err
	}
	// An agent's name is found once, in the latest of its sessions.
	named := map[string]*transcript{}
	for _, t := range f.within {
		f.consider(t, passage{role: rpc.HitTitle, at: t.lastAt, text: t.title}, titleWeight)
		if name := f.NameOf(t.kind, t.sessionID); name != "" && (named[name] == nil || t.lastAt > named[name].lastAt) {
			named[name] = t
		}
	}
	for name, t := range named {
		f.consider(t, passage{role: rpc.HitName, at: t.lastAt, text: name}, nameWeight)
	}
	return nil
}

func (f *finder) collectPassages(ctx context.Context, db *sql.DB) error {
	expression := f.pattern.expression()
	if f.narrowed && len(f.within) <= fewTranscripts {
		var terms []string
		for _, t := range f.within {
			terms = append(terms, t.term())
		}
		expression += " AND (" + strings.Join(terms, " OR ") + ")"
	}
	rows, err := db.QueryContext(ctx, `SELECT transcript, role, at, text FROM terms CROSS JOIN passages ON id = terms.rowid
		WHERE terms MATCH ? AND at >= ? ORDER BY terms.rowid DESC`, expression, f.since)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for size := 0; (len(f.matches) <= f.Limit || len(f.matches) < rankedPassages && size < rankedBytes) && rows.Next(); {
		var id int64
		var p passage
		if err := rows.Scan(&id, &p.role, &p.at, &p.text); err != nil {
			return err
		}
		if t := f.within[id]; t != nil && f.consider(t, p, 1) {
			size += len(p.text)
		}
	}
	return rows.Err()
}

// consider keeps a text that matches, unless its session has had the same one.
func (f *finder) consider(t *transcript, p passage, weight float64) (kept bool) {
	key := [...]string{t.kind, t.sessionID, p.role, p.text}
	score := f.pattern.score(p.text)
	if score == 0 || f.seen[key] {
		return false
	}
	f.matches, f.seen[key] = append(f.matches, match{t, p, score * weight}), true
	return true
}

func (f *finder) result() rpc.SearchResult {
	slices.SortFunc(f.matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.at, a.at), cmp.Compare(b.in.id, a.in.id))
	})
	result := rpc.SearchResult{Hits: []rpc.SearchHit{}, More: len(f.matches) > f.Limit}
	for _, m := range f.matches[:min(len(f.matches), f.Limit)] {
		result.Hits = append(result.Hits, rpc.SearchHit{
			Kind: m.in.kind, SessionID: m.in.sessionID, Cwd: m.in.cwd, Title: m.in.title,
			Role: m.role, Snippet: f.pattern.snippet(m.text), At: timeOf(m.at),
		})
	}
	return result
}
