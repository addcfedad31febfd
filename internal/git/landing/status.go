package landing

import (
	"context"
	"slices"
	"strings"

	"agentd/internal/git"
	"agentd/rpc"
)

// change is a path in which a checkout differs from its HEAD.
type change struct {
	path                                    string
	untracked, deleted, unmerged, submodule bool
}

func statusOf(ctx context.Context, g git.Git) ([]change, error) {
	out, err := g.Run(ctx, "status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	return parseStatus(out), err
}

// parseStatus skips the sorts of line that it does not know, and one that was cut short.
func parseStatus(out string) (changes []change) {
	fieldsOf := map[byte]int{'?': 2, '1': 9, 'u': 11}
	for _, line := range git.Fields(out) {
		fields := strings.SplitN(line, " ", fieldsOf[line[0]])
		if len(fields) == 0 || len(fields) < fieldsOf[line[0]] {
			continue
		}
		c := change{path: fields[len(fields)-1], untracked: line[0] == '?', unmerged: line[0] == 'u'}
		if line[0] == '1' {
			// A submodule whose new commit is staged is a change like any other.
			c.deleted, c.submodule = fields[1] == ".D", fields[1] == ".M" && strings.HasPrefix(fields[2], "S")
		}
		changes = append(changes, c)
	}
	return changes
}

func pathsOf(changes []change, wanted func(change) bool) []string {
	paths := []string{}
	for _, c := range changes {
		if wanted(c) {
			paths = append(paths, c.path)
		}
	}
	return paths
}

// staysOut picks the changes that are never committed: a check's litter, and a submodule that is not
// staged. A rebase moves no submodule, so committing one would take back the target's update of it.
func (l *Landing) staysOut() func(change) bool {
	litter := l.Litter.unchanged(l.Root)
	return func(c change) bool { return c.submodule || c.untracked && litter[c.path] }
}

// Uncommitted returns the paths that are left to commit.
func (l *Landing) Uncommitted(ctx context.Context) ([]string, error) {
	changes, err := statusOf(ctx, l.git)
	paths := pathsOf(slices.DeleteFunc(changes, l.staysOut()), func(change) bool { return true })
	if i := slices.IndexFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/") }); i >= 0 {
		return nil, refusal("nestedRepository", "%s in %s is a repository of its own, which a commit cannot hold; make it a submodule, or ignore it", Quote(paths[i]), l.Root)
	}
	return paths, err
}

// stage stages all that is left to commit.
func (l *Landing) stage(ctx context.Context) error {
	changes, err := statusOf(ctx, l.git)
	if err != nil {
		return err
	}
	paths := append([]string{"."}, pathsOf(changes, l.staysOut())...)
	_, err = l.git.Reading(strings.Join(paths, "\x00:(exclude,literal)")).Run(ctx, "add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul")
	return err
}

// DuringCheck runs a check, and notes the untracked files that appear meanwhile as litter, if check says that they can only be its own.
func (l *Landing) DuringCheck(ctx context.Context, check func() (alone bool)) error {
	if err := l.note(rpc.LandCheck); err != nil || !check() {
		return err
	}
	changes, err := statusOf(context.WithoutCancel(ctx), l.git)
	l.Litter = stampAll(l.Root, pathsOf(changes, func(c change) bool { return c.untracked }))
	return err
}

// Spent reports whether the worktree is at the commit that was landed, and differs from it only by a check's litter.
// If it may be halfRemoved, a missing file shows that it is. Nothing there is work then: without .gitignore, even secrets would look so.
func (l *Landing) Spent(ctx context.Context, halfRemoved bool) bool {
	changes, err := statusOf(ctx, l.git)
	litter := l.Litter.unchanged(l.Root)
	hasWork := slices.ContainsFunc(changes, func(c change) bool { return !litter[c.path] })
	lacksFiles := slices.ContainsFunc(changes, func(c change) bool { return c.deleted })
	return err == nil && (!hasWork || halfRemoved && lacksFiles) && l.Head(ctx) == l.Tip
}
