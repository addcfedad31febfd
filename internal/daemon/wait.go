package daemon

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"agentd/internal/agent"
	"agentd/rpc"
)

// waiter is a condition on one agent as clients see it. It is asked at every change, so it misses no state.
type waiter struct {
	agent string
	holds func() bool
	met   chan struct{}
}

var errTimedOut = errors.New("timed out")

var errStopping error = rpc.Errorf(rpc.CodeCancelled, "cancelled", "the daemon is stopping")

// await lets go of the lock until a condition has held. A limit of zero never passes.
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

func (d *daemon) wakeWaiters(agent string) {
	for w := range d.waiters {
		if w.agent == agent && w.holds() {
			delete(d.waiters, w)
			close(w.met)
		}
	}
}

func timeoutOf(ms int64) (time.Duration, error) {
	const maxMs = 1 << 42
	if ms < 0 {
		return 0, rpc.Errorf(rpc.CodeInvalidParams, "badTimeout", "timeoutMs must not be negative")
	}
	return time.Duration(min(ms, maxMs)) * time.Millisecond, nil
}

var goals = []string{"ready", "idle", "working", "waiting", "exited"}

func (d *daemon) wait(c *call, params rpc.WaitParams) (rpc.Agent, error) {
	goal := cmp.Or(params.For, "ready")
	if !slices.Contains(goals, goal) {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeInvalidParams, "badGoal", "cannot wait for %.40q; use one of %s", goal, strings.Join(goals, ", "))
	}
	limit, err := timeoutOf(params.TimeoutMs)
	if err != nil {
		return rpc.Agent{}, err
	}
	last, err := d.find(params.Agent)
	if err != nil {
		return rpc.Agent{}, err
	}
	if goal == "ready" && !last.Managed {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "notManaged", "%s was started outside agentd and is never ready; wait for idle instead", last.Name)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	var met, gone bool
	_, told := d.observed[last.ID]
	err = d.await(c, last.ID, limit, func() bool {
		settled := true
		if r := d.agents[last.ID]; r != nil {
			last, settled = r.shown(), settledIn(r.snapshot.Load(), goal)
		} else if observed, ok := d.observed[last.ID]; ok {
			last, told = observed, true
		} else {
			gone = last.Managed || told
		}
		met = !gone && reaches(&last, goal) && settled
		return met || gone || last.Process == rpc.ProcessExited
	})
	switch {
	case errors.Is(err, errTimedOut):
		return rpc.Agent{}, rpc.Errorf(rpc.CodeTimeout, "timeout", "timed out waiting for %s to be %s; it is %s", last.Name, goal, standing(&last))
	case err != nil || met:
		return last, err
	case gone:
		return rpc.Agent{}, noAgent(last.Name)
	}
	return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "exited", "%s exited before it was %s", last.Name, goal)
}

func reaches(a *rpc.Agent, goal string) bool {
	switch goal {
	case "ready":
		return a.Ready
	case "exited":
		return a.Process == rpc.ProcessExited
	}
	return string(a.Activity) == goal
}

// settledIn keeps a wait from ending too soon for the command that follows it in a script.
func settledIn(s *agent.Snapshot, goal string) bool {
	switch goal {
	case "ready", "idle":
		return s.Drained
	case "waiting":
		return s.Agent.Question != nil || s.Agent.Unreadable
	}
	return true
}

func standing(a *rpc.Agent) string {
	if a.HeldBy == "" {
		return string(a.Activity)
	}
	return string(a.Activity) + ", held by " + string(a.HeldBy)
}
