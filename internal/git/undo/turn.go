package undo

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"agentd/internal/git"
	"agentd/internal/git/checkpoint"
	"agentd/internal/git/gitplace"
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

// renames returns the new path of each file that has moved between two trees, by its old one.
func (w WorkTree) renames(ctx context.Context, from, to string) (map[string]string, error) {
	out, err := w.git().Run(ctx, "diff-tree", "-r", "-z", "-M", "--no-rename-empty", "--diff-filter=R", "--name-status", from, to)
	renamed := map[string]string{}
	for fields := git.Fields(out); len(fields) >= 3; fields = fields[3:] {
		renamed[fields[1]] = fields[2]
	}
	return renamed, err
}

func isIgnoreFile(c checkpoint.Change) bool { return path.Base(c.Path) == ".gitignore" }

// ignoredAmong finds the files that git ignores now, and those that only look new because it ignored them before the turn.
func (b *bench) ignoredAmong(ctx context.Context, changes []checkpoint.Change, seen map[string]spot, start string, rulesChanged bool) (map[string]bool, error) {
	var present, added []string
	for _, c := range changes {
		if seen[c.Path].exists() {
			if present = append(present, c.Path); !c.Old.Exists() {
				added = append(added, c.Path)
			}
		}
	}
	ignored, earlier := map[string]bool{}, b.git()
	if rulesChanged && len(added) > 0 {
		rules, err := b.ignoreFilesOf(ctx, start)
		if err != nil {
			return nil, err
		}
		earlier = earlier.At(gitplace.GitDir(b.root()), rules)
	}
	if err := checkIgnore(ctx, b.git(), present, ignored); err != nil {
		return nil, err
	}
	return ignored, checkIgnore(ctx, earlier, added, ignored, "--no-index")
}

// ignoreFilesOf returns a folder with only the .gitignore files of a tree.
func (b *bench) ignoreFilesOf(ctx context.Context, tree string) (string, error) {
	out, err := b.git().Run(ctx, "ls-tree", "-r", "-z", tree)
	if err != nil {
		return "", err
	}
	entries := map[string]checkpoint.Entry{}
	for _, line := range git.Fields(out) {
		if facts, file, _ := strings.Cut(line, "\t"); path.Base(file) == ".gitignore" {
			mode, id, _ := strings.Cut(facts, " blob ")
			if id != "" {
				entries[file] = checkpoint.Entry{Mode: mode, ID: id}
			}
		}
	}
	return b.checkOut(ctx, entries)
}

func checkIgnore(ctx context.Context, g git.Git, paths []string, ignored map[string]bool, flags ...string) error {
	if len(paths) == 0 {
		return nil
	}
	var out strings.Builder
	// The ./ keeps a leading colon from being a pathspec's magic.
	input := "./" + strings.Join(paths, "\x00./") + "\x00"
	if code, err := g.Reading(input).Stream(ctx, &out, append([]string{"check-ignore", "-z", "--stdin"}, flags...)...); code != 0 && code != 1 {
		return err
	}
	for _, file := range git.Fields(out.String()) {
		ignored[strings.TrimPrefix(file, "./")] = true
	}
	return nil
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

// joinRenames makes one step of a rename's two, so that later edits go back to the old name with the file.
func (p *Plan) joinRenames(steps map[string]step, renamed map[string]string) {
	for old, current := range renamed {
		restored, removed := steps[old], steps[current]
		if restored.to.isFile() && removed.from.isFile() && p.seen[current].isFile() && p.seen[old].info == nil {
			removed.to, removed.moveTo = restored.to, old
			steps[current] = removed
			delete(steps, old)
		}
	}
}

// followMoves takes the step of a file that has been renamed since the turn to its new path.
func (p *Plan) followMoves(ctx context.Context, w WorkTree, steps map[string]step, turn Turn) error {
	var missing, found []string
	for file, s := range steps {
		if s.from.exists() && s.to.exists() && !p.seen[file].exists() {
			missing = append(missing, file)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	now, err := turn.Now(ctx)
	if err != nil {
		return err
	}
	moved, err := w.renames(ctx, turn.End, now)
	if err != nil {
		return err
	}
	for _, file := range missing {
		_, taken := p.seen[moved[file]]
		if to := moved[file]; to != "" && !taken {
			steps[to], found = steps[file], append(found, to)
			delete(steps, file)
		}
	}
	spots, err := survey(ctx, w.git(), w.root(), found)
	maps.Copy(p.seen, spots)
	return err
}

// findUnedited marks the files that differ from the turn's only in what git's filters and line ends take out.
func (p *Plan) findUnedited(ctx context.Context, w WorkTree, steps map[string]step) error {
	var differing []string
	for file, s := range steps {
		if now := p.seen[file]; now.isFile() && s.from.isFile() && now.ID != s.from.ID {
			differing = append(differing, file)
		}
	}
	ids, err := hashFiles(ctx, w.git(), differing)
	if err != nil {
		return err
	}
	for i, file := range differing {
		s := steps[file]
		s.unedited = ids[i] == s.committed
		steps[file] = s
	}
	return nil
}
