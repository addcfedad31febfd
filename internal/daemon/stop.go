package daemon

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"agentd/rpc"
	"agentd/store"
)

// stopWithin is well past the time that a holder gives its agent to end politely.
const stopWithin = 20 * time.Second

func (d *daemon) stopAgent(c *call, params rpc.AgentParams) (rpc.Agent, error) {
	c.Detach()
	return d.change(params.Agent, func(a *agent) error { return d.endHolder(c, a) })
}

// endHolder stops the agent if it runs, and lets go of the lock until its holder has gone.
func (d *daemon) endHolder(ctx context.Context, a *agent) error {
	ending := a.link
	gone := func() bool { return a.link != ending || ending == nil }
	err := d.await(ctx, a.ID, stopWithin, func() bool { return gone() || ending.client != nil })
	if err == nil && !gone() {
		// The stop goes through even if the client leaves, and the holder may go before it answers.
		client := ending.client
		go func() { _, _ = client.Stop(d.ctx) }()
		err = d.await(ctx, a.ID, stopWithin, gone)
	}
	if errors.Is(err, errTimedOut) {
		return rpc.Errorf(rpc.CodeFailed, "holderStuck", "the holder of %s does not respond; agentd explain gives its pid", a.Name)
	}
	return err
}

func (d *daemon) remove(c *call, params rpc.RemoveParams) (rpc.Agent, error) {
	c.Detach()
	return d.change(params.Agent, func(a *agent) error {
		if a.changing {
			return rpc.Errorf(rpc.CodeRefused, "busy", "%s is being resumed or removed; try again", a.Name)
		}
		a.changing = true
		defer func() { a.changing = false }()
		if params.Worktree {
			if err := d.endWithWorktree(c, a, params); err != nil {
				return err
			}
		}
		if err := d.endHolder(d.ctx, a); err != nil {
			return err
		}
		// With the fates of its messages unsaved, the store would cancel some that went in.
		err := d.catchUp(a)
		if err == nil {
			err = d.store.DeleteAgent(a.ID)
		}
		if err != nil {
			return rpc.Errorf(rpc.CodeFailed, "notStored",
				"%s has ended, but it and its queue were not removed, because the store could not be written: %v", a.Name, err)
		}
		d.dropAgent(a)
		return nil
	})
}

// forget takes back an agent whose start has failed.
func (d *daemon) forget(a *agent) {
	d.logFailure("deleting an agent", d.store.DeleteAgent(a.ID))
	d.dropAgent(a)
}

// dropAgent lets go of an agent that has no holder and has left the store.
func (d *daemon) dropAgent(a *agent) {
	for _, m := range slices.Clone(a.queue.waiting) {
		d.settle(a, m, rpc.StatusCancelled, store.RemovedReason)
	}
	for _, m := range a.queue.followed {
		if m.Turn == rpc.TurnRunning {
			m.Turn = cmp.Or(m.outcome, rpc.TurnInterrupted)
			d.saveMessage(a, m)
		}
	}
	a.timer.Stop()
	a.session.close()
	a.shown.Queued = 0
	delete(d.agents, a.ID)
	d.broadcastRemoval(a.ID, everyone)
}
