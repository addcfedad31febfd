package undo

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agentd/rpc"
)

// Plan is the changes to the files that make an undo or a redo.
type Plan struct {
	// Files are in the order of their paths, and Shown has the same for people.
	Files []File
	Shown []rpc.UndoFile
	// Before and After are trees that have only those files.
	Before, After string
	// Covered are the turn's paths that it deals with. Whole is true if that leaves none to undo.
	Covered []string
	Whole   bool
	Notes   []string

	// seen is the disk as the plan found it.
	seen map[string]spot
}

// step asks for a file to go from one version to another, and keep what has been done to it since.
type step struct {
	from, to spot
	// moveTo is the path that it is to have, if that is another.
	moveTo string
	// committed is the id that git gave from, and unedited is true if it gives the file on disk the same.
	committed string
	unedited  bool
}

// outcome is what a path is to have. Its ID is empty while that is only a file on the bench.
type outcome struct {
	spot
	merged bool
}

func (o outcome) exists() bool { return o.ID != "" || o.source != "" }

// conflict says how later work is in the way, after a file's name.
type conflict string

func (c conflict) Error() string { return string(c) }

// PlanRedo works out how to take back an undo that has been applied.
func (w WorkTree) PlanRedo(ctx context.Context, undone []File) (*Plan, error) {
	b, err := w.newBench()
	if err != nil {
		return nil, err
	}
	defer b.close()
	p, steps := &Plan{}, map[string]step{}
	for _, f := range undone {
		steps[string(f.Path)] = step{from: spot{Version: f.After}, to: spot{Version: f.Before}}
	}
	if p.seen, err = survey(ctx, w.git(), w.root(), slices.Collect(maps.Keys(steps))); err != nil {
		return nil, err
	}
	return p, p.resolve(ctx, b, steps)
}

// resolve completes the plan, or names all that is in its way.
func (p *Plan) resolve(ctx context.Context, b *bench, steps map[string]step) error {
	outcomes := map[string]outcome{}
	var conflicts []string
	for path, s := range steps {
		result, err := b.outcomeOf(ctx, s, p.seen[path])
		switch why, conflicted := errors.AsType[conflict](err); {
		case conflicted:
			conflicts = append(conflicts, rpc.PrintablePath(path)+" "+string(why))
		case err != nil:
			return err
		case s.moveTo != "":
			outcomes[path], outcomes[s.moveTo] = outcome{}, result
		default:
			outcomes[path] = result
		}
	}
	goes := func(path string) bool {
		result, planned := outcomes[path]
		return planned && !result.exists()
	}
	for path, result := range outcomes {
		if !result.exists() {
			continue
		}
		if obstacle := obstacleAt(b.root(), path, p.seen[path], goes); obstacle != "" {
			conflicts = append(conflicts, rpc.PrintablePath(path)+" has "+rpc.PrintablePath(obstacle)+" in its way")
		}
	}
	if len(conflicts) > 0 {
		slices.Sort(conflicts)
		return rpc.Errorf(rpc.CodeRefused, "conflict", "later changes conflict, so no file was changed: %s", firstFew(conflicts, "; ", strings.Clone))
	}
	return p.record(ctx, b, outcomes)
}

// outcomeOf is the three-way merge of one path.
func (b *bench) outcomeOf(ctx context.Context, s step, now spot) (result outcome, err error) {
	from, to := s.from, s.to
	unedited := s.unedited || now.sameContents(from.Version)
	switch {
	case !now.exists() && !to.exists(), now.exists() && !from.exists() && now.sameContents(to.Version):
		return outcome{spot: now.orNothing()}, nil
	case !now.exists() && !from.exists():
		return outcome{spot: to}, nil
	case !now.exists():
		return result, conflict("has been deleted since")
	case !from.exists():
		return result, conflict("has been made anew since")
	case (!to.exists() || to.isLink()) && !now.sameContents(to.Version) && (!unedited || b.modeEdited(ctx, from, now)):
		return result, conflict("has been edited since")
	case !to.exists():
		return result, nil
	case now.sameContents(to.Version), from.sameContents(to.Version) && now.isFile():
		result.spot = now
	case now.sameContents(from.Version), unedited && to.isLink():
		result.spot = to
	case now.isLink() || from.isLink():
		return result, conflict("has been edited since")
	default:
		if result.source, err = b.merge(ctx, s, now); err != nil {
			return result, err
		}
	}
	result.merged = !unedited && !now.sameContents(to.Version)
	result.Mode = modeAfter(from.Version, to.Version, now.Version)
	return result, nil
}

// orNothing is the spot if it is a file or link.
func (s spot) orNothing() spot {
	if !s.exists() {
		return spot{}
	}
	return s
}

// modeEdited reports whether a file was made executable, or no longer so, on a disk where that counts.
func (b *bench) modeEdited(ctx context.Context, from, now spot) bool {
	if from.executable() == now.executable() {
		return false
	}
	counts, _ := b.git().Run(ctx, "config", "--bool", "core.fileMode")
	return counts != "false"
}

// modeAfter keeps a file's own permissions, but for a change to whether it is executable.
func modeAfter(from, to, now Version) fs.FileMode {
	switch {
	case now.Mode == from.Mode || now.isLink() || to.isLink():
		return to.Mode
	case from.isLink() || from.executable() == to.executable() || now.executable() == to.executable():
		return now.Mode
	case to.executable():
		return now.Mode | 0o100 | now.Mode&0o044>>2
	}
	return now.Mode &^ 0o111
}

// obstacleAt names something that keeps a file from standing at path, and that is not among what goes.
func obstacleAt(root, path string, now spot, goes func(string) bool) (obstacle string) {
	switch {
	case now.blocker != "" && !goes(now.blocker):
		return now.blocker
	case now.info == nil || now.exists():
		return ""
	case !now.info.IsDir():
		return path
	}
	_ = filepath.WalkDir(filepath.Join(root, path), func(full string, entry fs.DirEntry, err error) error {
		if inner, _ := filepath.Rel(root, full); err != nil || (!entry.IsDir() && !goes(inner)) {
			obstacle = inner
			return fs.SkipAll
		}
		return nil
	})
	return obstacle
}
