package daemon

import (
	"errors"
	"reflect"
	"sync"
	"time"

	"agentd/internal/agent"
	"agentd/rpc"
)

const (
	// tallyPatience is how long agent/get waits for a count, which at first reads the whole transcript.
	tallyPatience = 250 * time.Millisecond
	// Between rounds of counting, the pause is four times as long as the round, within these bounds.
	leastTallyPause, mostTallyPause = 100 * time.Millisecond, 5 * time.Second
)

// tallies keeps Agent.Usage up to date in the background, so that no change of state waits for a count.
type tallies struct {
	mu sync.Mutex
	// sums and due are by agent id. Due has the agents whose transcripts have changed since they were counted.
	sums    map[string]tally
	due     map[string]bool
	running bool
}

// tally is a count, and when the counting began.
type tally struct {
	usage *rpc.Usage
	began time.Time
}

func newTallies() *tallies { return &tallies{sums: map[string]tally{}, due: map[string]bool{}} }

func (t *tallies) of(id string) *rpc.Usage {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.sums[id].usage
}

// put keeps a count, unless one that began later has been quicker.
func (t *tallies) put(id string, next tally) (changed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	last := t.sums[id]
	if next.began.Before(last.began) {
		return false
	}
	t.sums[id] = next
	return !reflect.DeepEqual(last.usage, next.usage)
}

func (t *tallies) forget(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.sums, id)
	delete(t.due, id)
}

// takeDue returns the agents to count. When there are none, the counting has ended.
func (t *tallies) takeDue() (due map[string]bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	due, t.due, t.running = t.due, map[string]bool{}, len(t.due) > 0
	return due
}

// tallyLater has an agent counted soon.
func (d *daemon) tallyLater(id string) {
	t := d.tallies
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.due[id] = true; !t.running {
		t.running = true
		go d.tallyDue()
	}
}

func (d *daemon) tallyDue() {
	for pause := leastTallyPause; errors.Is(waitFor(d.ctx, pause, nil, nil), errTimedOut); {
		began, due := time.Now(), d.tallies.takeDue()
		if len(due) == 0 {
			return
		}
		for id := range due {
			if found, ok := d.lastShown(id); ok {
				d.tally(found)
			}
		}
		pause = min(max(4*time.Since(began), leastTallyPause), mostTallyPause)
	}
}

// tallyObserved counts observed sessions only while a client follows them, since that reads them whole.
// The caller holds the lock.
func (d *daemon) tallyObserved(id string) {
	if len(d.subscribers) > 0 {
		d.tallyLater(id)
	}
}

func (d *daemon) lastShown(id string) (found rpc.Agent, ok bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if r := d.agents[id]; r != nil {
		return r.shown(), true
	}
	found, ok = d.observed[id]
	return found, ok
}

// tally counts an agent's tokens, and tells the subscribers if there are more.
func (d *daemon) tally(found rpc.Agent) {
	defer d.survivePanic("a count of tokens")
	began := time.Now()
	selection, err := d.meter.Of(d.sessionsOf(&found))
	if err != nil || !d.tallies.put(found.ID, tally{unlessNone(selection.Total()), began}) {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if r := d.agents[found.ID]; r != nil {
		r.post(func() { r.step(agent.Tick{}) })
	} else if before, ok := d.observed[found.ID]; ok {
		after := before
		after.Usage = d.tallies.of(found.ID)
		d.observed[found.ID] = after
		d.broadcastAgent(&before, &after)
	}
}

// withUsage gives an agent a fresh count, or its last one if that takes too long.
func (d *daemon) withUsage(c *call, found rpc.Agent) rpc.Agent {
	if found.Transcript != nil {
		done := make(chan struct{})
		go func(found rpc.Agent) {
			defer close(done)
			d.tally(found)
		}(found)
		_ = waitFor(c, tallyPatience, done, nil)
	}
	found.Usage = d.tallies.of(found.ID)
	return found
}
