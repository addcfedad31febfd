package daemon

import (
	"cmp"
	"context"
	"slices"
	"time"

	"agentd/rpc"
)

const (
	// numberedWithin is how long a turn that has just reached the transcript may take to get its number.
	numberedWithin = 2 * time.Second
	// followGap is the least pause between two readings for a client that waits.
	followGap = 10 * time.Millisecond
)

// readLog returns one page of a conversation. It reads again while the last turn lacks its number,
// and for a client that waits, until there is something new.
func (d *daemon) readLog(c *call, params rpc.LogParams) (rpc.LogPage, error) {
	if err := checkLogParams(params); err != nil {
		return rpc.LogPage{}, err
	}
	for name := params.Agent; ; {
		began := time.Now()
		s, err := d.storyOf(c, name, params.After == "" && params.Before == "")
		if err != nil {
			return rpc.LogPage{}, err
		}
		page, err := d.library.Page(c, &s.Story, params)
		if err != nil {
			return page, err
		}
		// A name may change meanwhile.
		name = cmp.Or(s.onlySession, s.Agent)
		if limit := s.numberDue(page); limit > 0 {
			_ = s.awaitChange(c, limit) // Without its number the turn is still worth showing.
			continue
		}
		if params.Unseen && !page.More && s.onlySession == "" {
			d.markRead(s)
		}
		if !params.Wait || len(page.Entries) > 0 || page.Reset {
			return page, nil
		}
		// A long turn is read again at each change, so the reading gets at most a fifth of the time.
		_ = waitFor(c, max(followGap, 4*time.Since(began)), nil, d.ctx.Done())
		if err := s.awaitChange(c, 0); err != nil {
			return page, err
		}
		params.After = page.After
	}
}

func checkLogParams(p rpc.LogParams) error {
	starts := 0
	for _, given := range []bool{p.First, p.Last != 0, p.Turn != 0, p.Unseen, !p.At.IsZero()} {
		if given {
			starts++
		}
	}
	var why string
	switch {
	case p.Last < 0 || p.Turn < 0:
		why = "last and turn count from 1"
	case starts > 1:
		why = "give only one of first, last, turn, unseen and at"
	case p.Before != "" && (p.After != "" || p.Turn != 0 || p.Unseen):
		why = "before does not go together with after, turn or unseen"
	case p.Wait && p.After == "":
		why = "wait needs after"
	default:
		return nil
	}
	return rpc.Errorf(rpc.CodeInvalidParams, "invalidParams", "%s", why)
}

// numberDue returns how long to wait for the number of a page's last turn, if that has only just begun.
func (s *story) numberDue(page rpc.LogPage) time.Duration {
	for _, entry := range slices.Backward(page.Entries) {
		if age := time.Since(entry.At); entry.Opens {
			if s.Managed && entry.Turn == 0 && age >= 0 {
				return numberedWithin - age
			}
			break
		}
	}
	return 0
}

// awaitChange waits until there may be more to tell. A limit of zero never passes.
func (s *story) awaitChange(ctx context.Context, limit time.Duration) error {
	r := s.runner
	if r == nil {
		return waitFor(ctx, limit, s.changed, nil)
	}
	return r.await(ctx, limit, func() bool {
		now := r.shown()
		return isClosed(s.changed) || r.agent.Record().State.Latest != s.latest || sessionOf(&now) != sessionOf(&s.agent)
	})
}

// markRead marks an agent seen, unless a turn has begun or ended since its story was taken.
func (d *daemon) markRead(s *story) {
	r := s.runner
	if r == nil {
		if s.agent.Unseen {
			d.library.MarkSeen(s.Agent)
		}
		return
	}
	d.logFailure("marking an agent seen", r.ask(func() error {
		if r.agent.Record().State.Latest.State != s.latest.State || r.shown().TurnNumber != s.latest.Number {
			return nil
		}
		return r.markSeen()
	}))
}
