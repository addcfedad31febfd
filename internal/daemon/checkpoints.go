package daemon

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agentd/internal/agent"
	"agentd/rpc"
	"agentd/store"
)

// settledWithin is how long a request waits for a snapshot that is being taken.
const settledWithin = 10 * time.Second

// checkpointed returns an agent and its kept checkpoints, oldest first, or the reason why it can have none.
func (d *daemon) checkpointed(ctx context.Context, nameOrID string) (*runner, []store.CheckpointRecord, error) {
	r, err := d.managed(nameOrID)
	if err != nil {
		return nil, nil, err
	}
	if cfg, _ := d.settings.current(); !cfg.Checkpoints {
		return nil, nil, errCheckpointsOff
	}
	turns, err := r.settledCheckpoints(ctx, settledWithin, r.firstKeptTurn())
	if err == nil && !slices.ContainsFunc(turns, store.CheckpointRecord.Whole) {
		_, err = d.recordedPlace(r.shown().Cwd)
	}
	return r, turns, err
}

// settledCheckpoints returns the checkpoints from a turn on. It waits up to limit for git to finish their snapshots and counts.
func (r *runner) settledCheckpoints(ctx context.Context, limit time.Duration, from int) ([]store.CheckpointRecord, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_ = r.await(ctx, 0, func() bool { return r.agent.CheckpointsSettled() })
	turns, err := r.checkpoints(from)
	if slices.ContainsFunc(turns, r.uncounted) && r.recount(ctx) == nil {
		return r.checkpoints(from)
	}
	return turns, err
}

func (r *runner) checkpoints(from int) ([]store.CheckpointRecord, error) {
	// A store that cannot be written only makes the list less than up to date.
	_ = r.saver.flush()
	return r.d.store.Checkpoints(r.id, from)
}

// checkpointOf returns the checkpoint of a turn, which has at least its start.
func checkpointOf(r *runner, turns []store.CheckpointRecord, number int) (turn store.CheckpointRecord, err error) {
	shown := r.shown()
	if number < 1 || number > shown.TurnNumber {
		return turn, rpc.Errorf(rpc.CodeNotFound, "noTurn", "%s has no turn %d; agentd turns lists them", shown.Name, number)
	}
	turn = findCheckpoint(turns, number)
	if why := r.whyMissing(turn); why != "" {
		return turn, rpc.Errorf(rpc.CodeRefused, "noCheckpoint", "turn %d of %s has no checkpoint: %s", number, shown.Name, why)
	}
	return turn, nil
}

// findCheckpoint returns a turn's checkpoint, or one that says why it is missing.
func findCheckpoint(turns []store.CheckpointRecord, number int) (turn store.CheckpointRecord) {
	if i, found := slices.BinarySearchFunc(turns, number, func(t store.CheckpointRecord, n int) int { return t.Turn - n }); found {
		return turns[i]
	}
	turn.Turn, turn.Missing = number, "no daemon saw it run"
	return turn
}

// whyMissing says why a turn has no checkpoint. It is empty for one that has, or that runs and has its start.
func (r *runner) whyMissing(turn store.CheckpointRecord) string {
	switch {
	case turn.Turn < r.firstKeptTurn():
		return fmt.Sprintf("only the latest %d turns keep theirs", keptTurns)
	case turn.Missing == "" && (turn.Start == "" || turn.End == "" && !turn.Until.IsZero()):
		return "git has not finished recording the files"
	}
	return turn.Missing
}

// addCheckpoints tells each turn of a managed agent what it changed.
func (d *daemon) addCheckpoints(ctx context.Context, nameOrID string, summaries []rpc.TurnSummary) error {
	r, err := d.managed(nameOrID)
	if err != nil {
		return nil //nolint:nilerr // An observed session has turns, but no checkpoints.
	}
	turns, err := r.settledCheckpoints(ctx, agent.CheckpointWithin, 0)
	for i := range summaries {
		s := &summaries[i]
		turn := findCheckpoint(turns, s.Number)
		s.Changes, s.NoCheckpoint = turn.Changes, r.whyMissing(turn)
		s.Approximate, s.Shared, s.Undone = turn.Approximate, turn.Shared, turn.Undone.All
	}
	return err
}
