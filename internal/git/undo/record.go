package undo

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"agentd/internal/git"
	"agentd/internal/git/checkpoint"
	"agentd/rpc"
)

// record puts into git both what the files are and what they are to be, and lists those that differ.
func (p *Plan) record(ctx context.Context, b *bench, outcomes map[string]outcome) (err error) {
	var paths []string
	var sides []spot
	for _, path := range slices.Sorted(maps.Keys(outcomes)) {
		if before, after := p.seen[path].orNothing(), outcomes[path]; before.Version != after.Version || before.exists() != after.exists() {
			paths, sides = append(paths, path), append(sides, before, after.spot)
		}
	}
	if err := store(ctx, b.git(), sides); err != nil {
		return err
	}
	befores, afters := map[string]checkpoint.Entry{}, map[string]checkpoint.Entry{}
	for i, path := range paths {
		f := File{Path(path), sides[2*i].Version, sides[2*i+1].Version}
		if f.Before != p.seen[path].Version && f.Before.exists() {
			return errChanged(path)
		}
		if f.Before == f.After {
			continue
		}
		shown := rpc.UndoFile{Path: path, Status: string(rpc.FileModified), Merged: outcomes[path].merged}
		if f.Before.exists() {
			befores[path] = checkpoint.Entry{Mode: f.Before.gitMode(), ID: f.Before.ID}
		} else {
			shown.Status = string(rpc.FileAdded)
		}
		if f.After.exists() {
			afters[path] = checkpoint.Entry{Mode: f.After.gitMode(), ID: f.After.ID}
		} else {
			shown.Status = string(rpc.FileDeleted)
		}
		p.Files, p.Shown = append(p.Files, f), append(p.Shown, shown)
	}
	if p.Before, err = b.tree(ctx, befores); err != nil {
		return err
	}
	if p.After, err = b.tree(ctx, afters); err != nil {
		return err
	}
	return p.count(ctx, b.git())
}

// store writes a blob of each spot that has a source, and gives the spot its id.
func store(ctx context.Context, g git.Git, spots []spot) error {
	ids, err := hashSpots(ctx, g, slices.DeleteFunc(slices.Clone(spots), func(s spot) bool { return s.source == "" }), "-w")
	if err != nil {
		return err
	}
	for i := range spots {
		if spots[i].source != "" {
			spots[i].ID, ids = ids[0], ids[1:]
		}
	}
	return nil
}

func (b *bench) tree(ctx context.Context, entries map[string]checkpoint.Entry) (string, error) {
	g, err := b.index(ctx, entries)
	if err != nil {
		return "", err
	}
	return g.Run(ctx, "write-tree")
}

// count gives each shown file its numbers of lines.
func (p *Plan) count(ctx context.Context, g git.Git) error {
	out, err := g.Run(ctx, "diff-tree", "-r", "-z", "--numstat", "--no-renames", p.Before, p.After)
	for _, line := range git.Fields(out) {
		added, rest, _ := strings.Cut(line, "\t")
		removed, path, _ := strings.Cut(rest, "\t")
		if i, found := slices.BinarySearchFunc(p.Shown, path, func(f rpc.UndoFile, path string) int { return strings.Compare(f.Path, path) }); found {
			f := &p.Shown[i]
			f.Added, _ = strconv.Atoi(added)
			f.Removed, _ = strconv.Atoi(removed)
			f.Binary = added == "-"
		}
	}
	return err
}

func errChanged(path string) error {
	return rpc.Errorf(rpc.CodeRefused, "changed", "%s was written to meanwhile, so no file was changed; try again", rpc.PrintablePath(path))
}
