package daemon

import (
	"cmp"
	"context"
	"slices"
	"time"

	"agentd/internal/agent"
	"agentd/internal/conversation"
	"agentd/rpc"
	"agentd/store"
)

const (
	// numberedWithin is how long a turn that has just reached the transcript may take to get its number.
	numberedWithin = 2 * time.Second
	// followGap is the least pause between two readings for a client that waits.
	followGap = 10 * time.Millisecond
)

// telling is an agent's story as it stood at one moment.
type telling struct {
	conversation.Story
	// runner is nil for an observed session.
	runner *runner
	// onlySession is set where one of a managed agent's earlier sessions is asked for.
	onlySession string
	// agent, latest and changed show whether there is more to tell since.
	agent   rpc.Agent
	latest  store.Turn
	changed <-chan struct{}
}

func (d *daemon) readLog(c *call, params rpc.LogParams) (rpc.LogPage, error) {
	if err := checkLogParams(params); err != nil {
		return rpc.LogPage{}, err
	}
	for name := params.Agent; ; {
		began := time.Now()
		t, err := d.storyOf(c, name, params.After == "" && params.Before == "")
		if err != nil {
			return rpc.LogPage{}, err
		}
		page, err := d.library.Page(c, &t.Story, params)
		if err != nil {
			return page, err
		}
		// A name may change meanwhile.
		name = cmp.Or(t.onlySession, t.Agent)
		if limit := t.numberDue(page); limit > 0 {
			_ = t.awaitChange(c, limit) // Without its number the turn is still worth showing.
			continue
		}
		if params.Unseen && !page.More && t.onlySession == "" {
			d.markTold(t)
		}
		if !params.Wait || len(page.Entries) > 0 || page.Reset {
			return page, nil
		}
		// A long turn is read again at each change, so the reading gets at most a fifth of the time.
		_ = waitFor(c, max(followGap, 4*time.Since(began)), nil, d.ctx.Done())
		if err := t.awaitChange(c, 0); err != nil {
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

// storyOf says which transcripts an agent's conversation is in. With settled, an ended turn's lines get time to arrive.
func (d *daemon) storyOf(c *call, nameOrID string, settled bool) (*telling, error) {
	t := &telling{changed: d.library.Changed()}
	var err error
	if t.agent, err = d.findEvenRemoved(nameOrID); err != nil {
		owner := d.formerOwner(nameOrID)
		if owner == nil {
			return nil, err
		}
		t.agent, t.onlySession = owner.shown(), nameOrID
	}
	t.Agent, t.Name, t.Managed = t.agent.ID, t.agent.Name, t.agent.Managed
	if !t.Managed {
		if t.agent.Transcript != nil {
			t.Sessions = []conversation.Session{{CLI: d.settings.cli(t.agent.Kind), Transcript: *t.agent.Transcript}}
		}
		// Whoever typed the latest prompt has seen all before it.
		t.Seen = func(_ int, _ time.Time, last bool) bool {
			return !last || !t.agent.Unseen && t.agent.Turn != rpc.TurnRunning
		}
		return t, nil
	}
	if t.runner, err = d.managed(t.Agent); err != nil {
		return nil, err
	}
	if settled {
		t.runner.awaitTranscript(c)
	}
	return t, d.tellManaged(t)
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

func (d *daemon) tellManaged(t *telling) error {
	r := t.runner
	var record store.Agent
	if err := r.ask(func() error { record, t.agent = r.agent.Record(), r.shown(); return nil }); err != nil {
		return err
	}
	t.latest = record.State.Latest
	t.Seen = func(number int, startedAt time.Time, _ bool) bool {
		return number != 0 && number <= record.State.SeenTurn || number == 0 && startedAt.Before(record.CreatedAt)
	}
	// A store that cannot be written only makes the numbers less than up to date.
	_ = r.saver.then(func() error { return nil })
	bindings, err := d.store.Bindings(r.id)
	if err != nil {
		return err
	}
	if now := t.agent.Transcript; now != nil && !slices.ContainsFunc(bindings, func(b store.Binding) bool { return b.Transcript == *now }) {
		bindings = slices.DeleteFunc(bindings, func(b store.Binding) bool { return b.SessionID == now.SessionID })
		bindings = append(bindings, store.Binding{Kind: t.agent.Kind, Transcript: *now})
	}
	for _, binding := range bindings {
		if cli := d.settings.cli(binding.Kind); cli.Transcripts != nil && (t.onlySession == "" || t.onlySession == binding.SessionID) {
			t.Sessions = append(t.Sessions, conversation.Session{CLI: cli, Transcript: binding.Transcript})
		}
	}
	if len(t.Sessions) == 0 && d.settings.cli(t.agent.Kind).Transcripts == nil {
		return rpc.Errorf(rpc.CodeNotFound, "noTranscript", "%s runs a program that keeps no transcript which agentd can read; agentd peek shows its screen", t.Name)
	}
	turns, err := d.store.Turns(r.id)
	for _, turn := range turns {
		if turn.SessionID != "" {
			t.Turns = append(t.Turns, conversation.NumberedTurn{Number: turn.Number, State: turn.State, SessionID: turn.SessionID, StartedAt: turn.RecordedAt})
		}
	}
	return err
}

// numberDue returns how long to wait for the number of a page's last turn, if that has only just begun.
func (t *telling) numberDue(page rpc.LogPage) time.Duration {
	for _, entry := range slices.Backward(page.Entries) {
		if age := time.Since(entry.At); entry.Opens {
			if t.Managed && entry.Turn == 0 && age >= 0 {
				return numberedWithin - age
			}
			break
		}
	}
	return 0
}

// awaitChange waits until there may be more to tell. A limit of zero never passes.
func (t *telling) awaitChange(ctx context.Context, limit time.Duration) error {
	r := t.runner
	if r == nil {
		return waitFor(ctx, limit, t.changed, nil)
	}
	return r.await(ctx, limit, func() bool {
		now := r.shown()
		return isClosed(t.changed) || r.agent.Record().State.Latest != t.latest || sessionOf(&now) != sessionOf(&t.agent)
	})
}

// markTold marks an agent seen, unless a turn has begun or ended since it was told of.
func (d *daemon) markTold(t *telling) {
	r := t.runner
	if r == nil {
		if t.agent.Unseen {
			d.library.MarkSeen(t.Agent)
		}
		return
	}
	d.logFailure("marking an agent seen", r.ask(func() error {
		if r.agent.Record().State.Latest.State != t.latest.State || r.shown().TurnNumber != t.latest.Number {
			return nil
		}
		return r.markSeen()
	}))
}

func (r *runner) markSeen() error {
	seen := r.agent.Record()
	if !seen.State.See() {
		return nil
	}
	return r.commit("the change", func() error { return r.d.store.SaveState(&seen) }, agent.Seen{})
}
