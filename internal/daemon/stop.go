package daemon

import (
	"cmp"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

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
