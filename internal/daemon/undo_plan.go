package daemon

import (
	"context"
	"encoding/json"
	"slices"

	"agentd/internal/git/undo"
	"agentd/rpc"
	"agentd/store"
)

// planUndo works out what undoing a turn would write. It changes no file.
func (u *undoing) planUndo() (*undo.Plan, error) {
	turn, err := u.chooseTurn()
	if err != nil {
		return nil, err
	}
	u.entry.Turn, u.entry.Root, u.entry.Before = turn.Turn, turn.Root, turn.Undone
	what := undo.Turn{Start: turn.Start, End: turn.End, Undone: turn.Undone.Paths, Now: func(ctx context.Context) (string, error) {
		snapshot, err := u.r.d.snapshotFiles(ctx, turn.Root)
		return snapshot.Tree, err
	}}
	for _, path := range u.params.Paths {
		inside, err := worktreePath(turn.Root, path)
		if err != nil {
			return nil, err
		}
		what.Only = append(what.Only, inside)
	}
	doubts, err := u.weigh(turn)
	if err == nil {
		err = u.enter()
	}
	if err != nil {
		return nil, err
	}
	plan, err := u.tree.PlanUndo(u, what)
	if err != nil {
		return nil, err
	}
	if u.entry.After.All = plan.Whole; !plan.Whole {
		u.entry.After.Paths = slices.Concat(turn.Undone.Paths, plan.Covered)
	}
	plan.Notes = append(doubts, plan.Notes...)
	return plan, nil
}

// chooseTurn returns the turn that was named, or else the latest that changed files and is not undone.
func (u *undoing) chooseTurn() (store.CheckpointRecord, error) {
	if u.params.Turn != 0 {
		return checkpointOf(u.r, u.turns, u.params.Turn)
	}
	for _, turn := range slices.Backward(u.turns) {
		if !turn.Whole() {
			// It may have changed files, so an earlier turn is not taken in its place.
			_, err := checkpointOf(u.r, u.turns, turn.Turn)
			return turn, rpc.Errorf(rpc.CodeRefused, "noCheckpoint", "%v; --turn names an earlier one", err)
		}
		if !turn.Undone.All && turn.Start != turn.End {
			return turn, nil
		}
	}
	return store.CheckpointRecord{}, rpc.Errorf(rpc.CodeRefused, "nothingToUndo", "%s has no turn that changed files and is not undone", u.r.shown().Name)
}

// weigh refuses a turn that has nothing to undo, or that may hold others' changes. Where the request overrides that, it warns.
func (u *undoing) weigh(turn store.CheckpointRecord) (warnings []string, err error) {
	var reason, doubt string
	switch {
	case !turn.Whole():
		return nil, rpc.Errorf(rpc.CodeRefused, "turnRunning", "it has not ended")
	case turn.Undone.All:
		return nil, rpc.Errorf(rpc.CodeRefused, "nothingToUndo", "it is undone already")
	case turn.Start == turn.End:
		return nil, rpc.Errorf(rpc.CodeRefused, "nothingToUndo", "it changed no file")
	case turn.Shared:
		reason, doubt = "shared", "is shared: another agent worked in the same work tree meanwhile, and some changes may be that one's"
	case turn.Approximate:
		reason, doubt = "approximate", "is approximate: its checkpoints may lack some of its changes, or hold others"
	default:
		return nil, nil
	}
	if !u.params.Force && len(u.params.Paths) == 0 {
		return nil, rpc.Errorf(rpc.CodeRefused, reason, "the turn %s; look with agentd diff %s --turn %d, then name paths or use --force", doubt, u.r.shown().Name, turn.Turn)
	}
	return []string{"The turn " + doubt + "."}, nil
}

// planRedo works out what taking the latest undo back would write. It changes no file.
func (u *undoing) planRedo() (*undo.Plan, error) {
	undone, err := u.r.d.store.RedoableUndo(u.r.id)
	if err != nil {
		return nil, err
	}
	if undone.Number == 0 {
		return nil, rpc.Errorf(rpc.CodeRefused, "nothingToRedo", "%s has no undo to take back", u.r.shown().Name)
	}
	u.entry.Turn, u.entry.Root, u.entry.Redoes = undone.Turn, undone.Root, undone.Number
	u.entry.Before, u.entry.After = undone.After, undone.Before
	var files []undo.File
	if err := json.Unmarshal(undone.Files, &files); err != nil {
		return nil, err
	}
	if err := u.enter(); err != nil {
		return nil, err
	}
	return u.tree.PlanRedo(u, files)
}

// enter readies the entry's work tree, which the agent may have left since the turn.
func (u *undoing) enter() (err error) {
	if u.tree, err = u.r.d.undoTree(u.entry.Root); err != nil {
		return err
	}
	return u.hold(u.entry.Root)
}
