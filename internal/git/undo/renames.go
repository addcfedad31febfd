package undo

import (
	"context"
	"maps"

	"agentd/internal/git"
)

// renames returns the new path of each file that has moved between two trees, by its old one.
func (w WorkTree) renames(ctx context.Context, from, to string) (map[string]string, error) {
	out, err := w.git().Run(ctx, "diff-tree", "-r", "-z", "-M", "--no-rename-empty", "--diff-filter=R", "--name-status", from, to)
	renamed := map[string]string{}
	for fields := git.Fields(out); len(fields) >= 3; fields = fields[3:] {
		renamed[fields[1]] = fields[2]
	}
	return renamed, err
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
