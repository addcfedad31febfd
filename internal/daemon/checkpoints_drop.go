package daemon

import (
	"context"
	"errors"
	"os"
	"time"

	"agentd/internal/git/checkpoint"
)

const (
	// keptTurns is how many turns of an agent keep their checkpoints.
	keptTurns = 200
	// keptAfterRemoval is how long a removed agent's refs stay.
	keptAfterRemoval = 7 * 24 * time.Hour
)

func (r *runner) firstKeptTurn() int { return max(1, r.shown().TurnNumber-keptTurns+1) }

// dropOldRefs deletes the refs of the turns that are no longer kept.
func (r *runner) dropOldRefs(ctx context.Context) error {
	through := r.firstKeptTurn() - 1
	if through <= r.counting.droppedThrough {
		return nil
	}
	// A new daemon looks a little way back, since the last may have been killed before it had dropped them.
	turns, err := r.d.store.Checkpoints(r.id, max(r.counting.droppedThrough+1, through-keptTurns))
	refs := map[string][]string{}
	for _, turn := range turns {
		if turn.Turn <= through {
			refs[turn.Repository] = append(refs[turn.Repository], checkpoint.TurnRef(r.id, turn.Turn))
		}
	}
	for repository, names := range refs {
		err = errors.Join(err, r.d.dropRefs(ctx, repository, names...))
	}
	if err == nil {
		r.counting.droppedThrough = through
	}
	return err
}

func (d *daemon) dropRefs(ctx context.Context, repository string, refs ...string) error {
	if _, err := os.Stat(repository); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	g, err := d.gitIn(repository)
	if err != nil {
		return err
	}
	return checkpoint.Drop(ctx, g.At(repository, ""), refs...)
}

// sweepCheckpoints starts the week of the agents that have been removed, and deletes the refs of those whose week is over.
func (d *daemon) sweepCheckpoints(ctx context.Context) {
	d.closeUnusedRecorders()
	abandoned, err := d.store.AbandonedCheckpoints(now(), keptAfterRemoval)
	d.logFailure("sweeping checkpoints", err)
	for _, a := range abandoned {
		if len(d.heirsOf(a.Agent)) > 0 {
			continue
		}
		if err = d.dropRefs(ctx, a.Repository, checkpoint.Refs(a.Agent)); err == nil {
			err = d.store.DeleteCheckpoints(a)
		}
		d.logFailure("sweeping checkpoints", err)
	}
}
