package usage

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	"agentd/rpc"
)

// unknown is the key of the requests whose transcript names no model or directory.
const unknown = "unknown"

// Selection is the requests of some transcripts.
type Selection struct {
	meter   *Meter
	ledgers []*ledger
}

// each calls visit for each request that counts, with the meter locked.
func (s Selection) each(visit func(*ledger, *request)) {
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	s.meter.settle()
	for _, l := range s.ledgers {
		for i := range l.requests {
			if r := &l.requests[i]; r.counts {
				visit(l, r)
			}
		}
	}
}

// Total sums all the requests.
func (s Selection) Total() (total rpc.Usage) {
	s.each(func(_ *ledger, r *request) { total = total.Plus(r.tokens.usage()) })
	return total
}

// Between sums the requests from each of some ascending times until the next.
func (s Selection) Between(starts []time.Time) []rpc.Usage {
	sums := make([]rpc.Usage, len(starts))
	s.each(func(_ *ledger, r *request) {
		if i := sort.Search(len(starts), func(i int) bool { return starts[i].UnixMicro() > r.at }) - 1; i >= 0 {
			sums[i] = sums[i].Plus(r.tokens.usage())
		}
	})
	return sums
}

// Grouping says how a report sorts requests into rows.
type Grouping struct {
	// By is one of rpc.UsageGroups.
	By    string
	Since time.Time
	// Zone says where days begin.
	Zone *time.Location
	// ProjectOf returns the project of a directory.
	ProjectOf func(dir string) string
}

// Report returns days oldest first, and other rows largest first.
func (s Selection) Report(g Grouping) []rpc.UsageRow {
	sums, keyOf, since := map[string]*rpc.Usage{}, s.keys(g), g.Since.UnixMicro()
	var key string
	var sum *rpc.Usage
	s.each(func(l *ledger, r *request) {
		if r.at < since {
			return
		}
		// Most requests belong to the same row as the one before.
		if next := keyOf(l, r); sum == nil || next != key {
			if key = next; sums[key] == nil {
				sums[key] = new(rpc.Usage)
			}
			sum = sums[key]
		}
		*sum = sum.Plus(r.tokens.usage())
	})

	merged := map[string]rpc.Usage{}
	for key, sum := range sums {
		// This may read the disk, so it waits until the meter is unlocked.
		if g.By == rpc.ByProject && key != "" {
			key = g.ProjectOf(key)
		}
		key = cmp.Or(key, unknown)
		merged[key] = merged[key].Plus(*sum)
	}
	rows := make([]rpc.UsageRow, 0, len(merged))
	for key, sum := range merged {
		rows = append(rows, rpc.UsageRow{Key: key, Usage: sum})
	}
	slices.SortFunc(rows, func(a, b rpc.UsageRow) int {
		if g.By == rpc.ByDay || a.Total() == b.Total() {
			return strings.Compare(a.Key, b.Key)
		}
		return cmp.Compare(b.Total(), a.Total())
	})
	return rows
}

func (s Selection) keys(g Grouping) func(*ledger, *request) string {
	switch g.By {
	case rpc.ByKind:
		return func(l *ledger, _ *request) string { return l.kind }
	case rpc.ByModel:
		return func(_ *ledger, r *request) string { return r.model.Value() }
	case rpc.BySession:
		return s.ofAncestor(func(session, _ string) string { return session })
	case rpc.ByProject:
		return s.ofAncestor(func(_, cwd string) string { return cwd })
	}
	return days(g.Zone)
}

// ofAncestor keys a subagent's requests by the session in which a person began the work.
func (s Selection) ofAncestor(key func(session, cwd string) string) func(*ledger, *request) string {
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	bySession := make(map[Session]*ledger, len(s.ledgers))
	for _, l := range s.ledgers {
		bySession[Session{l.kind, l.session}] = l
	}
	keys := make(map[*ledger]string, len(s.ledgers))
	for _, l := range s.ledgers {
		top := l
		// The bound ends a circle.
		for range len(s.ledgers) {
			parent := bySession[Session{top.kind, top.parent}]
			if top.parent == "" || parent == nil {
				break
			}
			top = parent
		}
		keys[l] = key(cmp.Or(top.parent, top.session), top.cwd)
	}
	return func(l *ledger, _ *request) string { return keys[l] }
}

// days keys requests by their date.
func days(zone *time.Location) func(*ledger, *request) string {
	// Every zone's day begins at a quarter of an hour, so one date holds for that long.
	const quarter = int64(15 * time.Minute / time.Microsecond)
	var known int64
	var date string
	return func(_ *ledger, r *request) string {
		if date == "" || r.at/quarter != known {
			known, date = r.at/quarter, time.UnixMicro(r.at).In(zone).Format(time.DateOnly)
		}
		return date
	}
}
