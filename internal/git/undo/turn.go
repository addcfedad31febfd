package undo

import (
	"context"
	"maps"
	"slices"
	"strings"

	"agentd/internal/git/checkpoint"
	"agentd/rpc"
)

// Turn says what to take back.
type Turn struct {
	// Start and End are the trees of its checkpoints.
	Start, End string
	// Only keeps just these files and folders, and Undone leaves out those files.
	Only, Undone []string
	// Now returns a snapshot's tree, which tells where a missing file has been moved to.
	Now func(context.Context) (string, error)
}

// PlanUndo works out how to take a turn's changes out of the files as they are now.
func (w WorkTree) PlanUndo(ctx context.Context, turn Turn) (*Plan, error) {
	b, err := w.newBench()
	if err != nil {
		return nil, err
	}
	defer b.close()
	all, skipped, err := checkpoint.Changes(ctx, w.git(), turn.Start, turn.End)
	if err != nil {
		return nil, err
	}
	renamed, err := w.renames(ctx, turn.Start, turn.End)
	if err != nil {
		return nil, err
	}
	p := &Plan{}
	changes, err := p.choose(turn, all, skipped, renamed)
	if err != nil {
		return nil, err
	}
	if p.seen, err = survey(ctx, w.git(), w.root(), p.Covered); err != nil {
		return nil, err
	}
	ignored, err := b.ignoredAmong(ctx, changes, p.seen, turn.Start, slices.ContainsFunc(all, isIgnoreFile))
	if err != nil {
		return nil, err
	}
	p.leave("git ignores them, or did before the turn", slices.Sorted(maps.Keys(ignored)))
	steps, err := b.stepsOf(ctx, slices.DeleteFunc(changes, func(c checkpoint.Change) bool { return ignored[c.Path] }))
	if err != nil {
		return nil, err
	}
	p.joinRenames(steps, renamed)
	if err := p.followMoves(ctx, w, steps, turn); err != nil {
		return nil, err
	}
	if err := p.findUnedited(ctx, w, steps); err != nil {
		return nil, err
	}
	return p, p.resolve(ctx, b, steps)
}

// choose returns the changes to take back, and notes what the plan covers.
func (p *Plan) choose(turn Turn, all, skipped []checkpoint.Change, renamed map[string]string) (chosen []checkpoint.Change, err error) {
	undone, partners, matched := map[string]bool{}, maps.Clone(renamed), map[string]bool{}
	for _, path := range turn.Undone {
		undone[path] = true
	}
	for from, to := range renamed {
		partners[to] = from
	}
	wanted := func(file string) (found bool) {
		for _, only := range turn.Only {
			if only == "." || file == only || strings.HasPrefix(file, only+"/") {
				found, matched[only] = true, true
			}
		}
		return found || len(turn.Only) == 0
	}
	var submodules, unrecorded []string
	p.Whole = true
	for _, c := range all {
		switch {
		case undone[c.Path]:
			continue
		case !wanted(c.Path) && !wanted(partners[c.Path]):
			p.Whole = false
			continue
		case c.Old.Blob() != c.Old.ID || c.New.Blob() != c.New.ID:
			submodules = append(submodules, c.Path)
		default:
			chosen = append(chosen, c)
		}
		p.Covered = append(p.Covered, c.Path)
	}
	for _, c := range skipped {
		if wanted(c.Path) {
			unrecorded = append(unrecorded, c.Path)
		}
	}
	for _, only := range turn.Only {
		if !matched[only] {
			return nil, rpc.Errorf(rpc.CodeRefused, "nothingToUndo", "it changed nothing at %.200q that is not undone", only)
		}
	}
	p.leave("they are submodules", submodules)
	p.leave("no checkpoint holds them", unrecorded)
	return chosen, nil
}

func (p *Plan) leave(why string, paths []string) {
	if len(paths) > 0 {
		p.Notes = append(p.Notes, "These stay as they are, because "+why+": "+listed(paths)+".")
	}
}

// stepsOf gives both sides of each change the form that they would have on disk.
func (b *bench) stepsOf(ctx context.Context, changes []checkpoint.Change) (map[string]step, error) {
	side := func(entryOf func(checkpoint.Change) checkpoint.Entry) (map[string]spot, error) {
		entries := map[string]checkpoint.Entry{}
		for _, c := range changes {
			if entry := entryOf(c); entry.Exists() {
				entries[c.Path] = entry
			}
		}
		dir, err := b.checkOut(ctx, entries)
		if err != nil {
			return nil, err
		}
		spots, err := survey(ctx, b.git(), dir, slices.Collect(maps.Keys(entries)))
		for file, s := range spots {
			if !s.exists() {
				// Without this it would count as a file to delete.
				return nil, rpc.Errorf(rpc.CodeFailed, "gitFailed", "git does not check out the path %.200q", file)
			}
		}
		return spots, err
	}
	ends, err := side(func(c checkpoint.Change) checkpoint.Entry { return c.New })
	if err != nil {
		return nil, err
	}
	starts, err := side(func(c checkpoint.Change) checkpoint.Entry { return c.Old })
	steps := map[string]step{}
	for _, c := range changes {
		steps[c.Path] = step{from: ends[c.Path], to: starts[c.Path], committed: c.New.ID}
	}
	return steps, err
}
