package daemon

import (
	"time"

	"agentd/internal/conversation"
	"agentd/internal/conversation/usage"
)

func (d *daemon) openLibrary() {
	cfg, _ := d.settings.current()
	stored, err := d.store.Retired()
	d.logFailure("reading the removed agents' sessions", err)
	retired := make([]conversation.Retired, len(stored))
	for i, r := range stored {
		retired[i] = conversation.Retired{Kind: r.Kind, SessionID: r.SessionID, At: r.At}
	}
	// The library calls back from a goroutine of its own, which must wait until all is in place.
	opened := make(chan struct{})
	defer close(opened)
	d.library = conversation.Open(conversation.Options{
		CLIs: d.settings.clis(), Env: d.Env, Window: minutes(cfg.WindowMinutes), Log: d.Log,
		Retired:    retired,
		OnObserved: func(session conversation.Observed) { <-opened; d.observedChanged(session) },
		OnGone:     func(id string) { <-opened; d.observedGone(id) },
	})
	d.meter, d.tallies = usage.New(d.library), newTallies()
}

// addClientRoots also looks for sessions where a client's environment puts them, which the
// daemon's may not, as when a service started it.
func (d *daemon) addClientRoots(c *call) {
	env, err := c.clientEnv(nil)
	if err != nil || env["HOME"] != d.Env["HOME"] {
		return
	}
	for _, cli := range d.settings.clis() {
		if cli.Transcripts != nil {
			d.library.AddRoots(cli.Kind, cli.Transcripts.Roots(env, nil, ""))
		}
	}
}

func minutes(n float64) time.Duration {
	const century = 100 * 365 * 24 * 60
	return time.Duration(min(n, century) * float64(time.Minute))
}

func (d *daemon) observedChanged(session conversation.Observed) {
	after := d.placed(session)
	d.mu.Lock()
	defer d.mu.Unlock()
	before := d.observed[after.ID]
	after.Usage = d.tallies.of(after.ID) // A count may have ended meanwhile.
	d.observed[after.ID] = after
	d.tallyObserved(after.ID)
	d.broadcastAgent(&before, &after)
}

func (d *daemon) observedGone(id string) {
	_, onlyOld := d.library.Find(id)
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.observed, id)
	d.tallies.forget(id)
	d.broadcastRemoval(id, func(s *subscriber) bool { return !onlyOld || !s.keepsOld })
}
