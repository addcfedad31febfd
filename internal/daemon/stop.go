package daemon

import (
	"cmp"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"agentd/internal/agent"
	"agentd/rpc"
)

// stopWithin is well past the time that a holder gives its agent to end politely.
const stopWithin = 20 * time.Second

func (d *daemon) stopAgent(c *call, params rpc.StopParams) (rpc.Agent, error) {
	r, err := d.managed(params.Agent)
	if err != nil {
		return rpc.Agent{}, err
	}
	// The starter goes first, so that it starts no more.
	if err = r.endHolder(c); err == nil && params.Helpers {
		err = d.stopHelpers(c, r.id)
	}
	return r.shown(), err
}

func (d *daemon) stopHelpers(ctx context.Context, starter string) error {
	var stopping errgroup.Group
	for _, r := range d.runners() {
		if r.shown().HelperOf == starter {
			stopping.Go(func() error { return cmp.Or(r.endHolder(ctx), d.stopHelpers(ctx, r.id)) })
		}
	}
	return stopping.Wait()
}

// endHolder stops the agent if it runs, and returns once its holder has gone.
func (r *runner) endHolder(ctx context.Context) error {
	var ending *link
	var asked bool
	err := r.await(ctx, stopWithin, func() (gone bool) {
		if ending == nil {
			ending = r.link
		}
		if r.link == nil || r.link != ending {
			return true
		}
		if client := ending.client; client != nil && !asked {
			// The stop goes through even if the client leaves, and the holder may go before it answers.
			asked = true
			go func() { _, _ = client.Stop(r.d.ctx) }()
		}
		return false
	})
	if errors.Is(err, errTimedOut) {
		return rpc.Errorf(rpc.CodeFailed, "holderStuck", "the holder of %s does not respond; agentd explain gives its pid", r.shown().Name)
	}
	if s := r.snapshot.Load(); err == nil && s.Agent.Ending == rpc.EndingLost {
		r.d.files(r.id).EndLeftovers(s.Record.State.StartedAt)
	}
	return err
}

// beginChange starts a resume or a removal, unless one is going on or refuse says no. The caller must call end.
func (r *runner) beginChange(refuse func(*agent.Snapshot) error) (end func(), err error) {
	err = r.ask(func() error {
		err := refuse(r.snapshot.Load())
		if err == nil {
			r.step(agent.Changing{On: true})
		}
		return err
	})
	return func() { _ = r.tell(agent.Changing{}) }, err
}

func (d *daemon) remove(c *call, params rpc.RemoveParams) (rpc.Agent, error) {
	r, err := d.managed(params.Agent)
	if err != nil {
		return rpc.Agent{}, err
	}
	var kept string
	last, err := r.remove(func() (err error) {
		if params.Worktree {
			kept, err = d.endWithWorktree(c, r, params)
		}
		return err
	})
	if err == nil && params.Worktree {
		r.removePredecessors()
	}
	if kept != "" {
		last.Warning = kept
	}
	return last, err
}

// remove stops and forgets an agent, unless first fails. No resume comes between the two.
func (r *runner) remove(first func() error) (rpc.Agent, error) {
	end, err := r.beginChange(refuseIfChanging)
	if err != nil {
		return rpc.Agent{}, err
	}
	defer end()
	if err = first(); err == nil {
		err = r.endHolder(r.d.ctx)
	}
	if err == nil {
		err = r.ask(r.forget)
	}
	return r.shown(), err
}

// forget takes an agent that has no holder out of the store and the roster.
func (r *runner) forget() error {
	if err := r.saver.then(func() error { return r.d.store.DeleteAgent(r.id) }); err != nil {
		return rpc.Errorf(rpc.CodeFailed, "notStored",
			"%s has ended, but it and its queue were not removed, because the store could not be written: %v", r.shown().Name, err)
	}
	r.d.forgetLanding(r.id)
	r.leaveRoster()
	r.d.inBackground(r.d.sweepCheckpoints)
	return nil
}
