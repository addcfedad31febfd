package daemon

import (
	"context"
	"errors"
	"sync"
	"time"

	"agentd/rpc"
)

var errTimedOut = errors.New("timed out")

var errStopping error = rpc.Errorf(rpc.CodeCancelled, "cancelled", "the daemon is stopping")

// waitFor waits until one of two channels closes. A nil one never does, and a limit of zero never passes.
func waitFor(ctx context.Context, limit time.Duration, one, other <-chan struct{}) error {
	var timeout <-chan time.Time
	if limit > 0 {
		timer := time.NewTimer(limit)
		defer timer.Stop()
		timeout = timer.C
	}
	select {
	case <-one:
	case <-other:
	case <-timeout:
		return errTimedOut
	case <-ctx.Done():
		return ctx.Err()
	}
	return nil
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// timeoutOf turns a request's timeoutMs into a limit, without overflowing.
func timeoutOf(ms int64) (time.Duration, error) {
	const maxMs = 1 << 42
	if ms < 0 {
		return 0, rpc.Errorf(rpc.CodeInvalidParams, "badTimeout", "timeoutMs must not be negative")
	}
	return time.Duration(min(ms, maxMs)) * time.Millisecond, nil
}

// waiter is a condition on one agent as clients see it. It is asked at every change, so it misses no state.
type waiter struct {
	agent string
	holds func() bool
	met   chan struct{}
}

// await waits until a condition on the roster has held. The caller holds the lock, which is let go meanwhile.
// A limit of zero never passes.
func (d *daemon) await(ctx context.Context, agent string, limit time.Duration, holds func() bool) error {
	if holds() {
		return nil
	}
	w := &waiter{agent: agent, holds: holds, met: make(chan struct{})}
	d.waiters[w] = true
	d.mu.Unlock()
	err := waitFor(ctx, limit, w.met, nil)
	d.mu.Lock()
	if !d.waiters[w] {
		return nil
	}
	delete(d.waiters, w)
	return err
}

// wakeWaiters asks the conditions on an agent that has changed. The caller holds the lock.
func (d *daemon) wakeWaiters(agent string) {
	for w := range d.waiters {
		if w.agent == agent && w.holds() {
			delete(d.waiters, w)
			close(w.met)
		}
	}
}

// condition is something that a request waits for. The goroutine asks it after each job.
type condition struct {
	holds func() bool
	met   chan struct{}
}

// await waits until holds, which runs on the goroutine, returns true. A limit of zero never passes.
func (r *runner) await(ctx context.Context, limit time.Duration, holds func() bool) error {
	c := &condition{met: make(chan struct{})}
	var mu sync.Mutex
	abandoned := false
	c.holds = func() bool {
		mu.Lock()
		defer mu.Unlock()
		return abandoned || holds()
	}
	defer func() {
		// From here on, holds must not touch its caller's variables.
		mu.Lock()
		defer mu.Unlock()
		abandoned = true
	}()
	// However short the limit, the condition is asked once.
	var met bool
	err := r.ask(func() error {
		if met = holds(); !met {
			r.conditions[c] = true
		}
		return nil
	})
	if err != nil || met {
		return err
	}
	if err = waitFor(ctx, limit, c.met, r.ended); err == nil && !isClosed(c.met) {
		return r.whyEnded()
	}
	return err
}

func (r *runner) checkConditions() {
	for c := range r.conditions {
		if c.holds() {
			delete(r.conditions, c)
			close(c.met)
		}
	}
}
