package undo

import (
	"context"
	"path"
	"strings"

	"agentd/internal/git"
	"agentd/internal/git/checkpoint"
	"agentd/internal/git/gitplace"
)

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
