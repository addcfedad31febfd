package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// work is what one repository has that is nowhere else. Its texts are for people, and empty if there is none.
type work struct {
	repository
	// head is empty on a branch that has no commit yet.
	head string
	// operation names a merge or the like that is in progress.
	operation string
	changes   string
	unmerged  string
	// orphans are the commits that nothing would lead to after the removal.
	orphans []string
}

// operations are git's commands that can stop half way, by the file or ref that marks them.
var operations = []struct{ mark, name string }{
	{"rebase-merge", "a rebase"}, {"rebase-apply", "a rebase or git am"}, {"MERGE_HEAD", "a merge"},
	{"CHERRY_PICK_HEAD", "a cherry-pick"}, {"REVERT_HEAD", "a revert"}, {"sequencer", "a cherry-pick or revert"}, {"BISECT_LOG", "a bisection"},
}

// Operation names a merge or the like that is in progress in g's checkout, which has that git directory, or is "".
func (g Git) Operation(ctx context.Context, gitDir string) string {
	inTables := exists(filepath.Join(gitDir, "reftable"))
	for _, operation := range operations {
		if exists(filepath.Join(gitDir, operation.mark)) || inTables && strings.HasSuffix(operation.mark, "_HEAD") && g.commit(ctx, operation.mark) != "" {
			return operation.name
		}
	}
	return ""
}

func (r repository) findWork(ctx context.Context) (w work, err error) {
	w = work{repository: r, head: r.git.commit(ctx, "HEAD"), operation: r.git.Operation(ctx, r.gitDir)}
	if r.root != "" {
		if w.changes, err = w.findChanges(ctx); err != nil {
			return w, err
		}
	}
	if r.doomed {
		return w, w.findUnpushed(ctx)
	}
	return w, w.findUnmerged(ctx)
}

func (w *work) refusal(root string) error {
	where := "the worktree " + root
	if w.name != "" {
		where = "the repository " + w.name + " in " + where
	}
	const force = "or use --force, which keeps a copy in git"
	switch {
	case w.operation != "":
		return refusal("uncommitted", "%s is in the middle of %s; finish or abort that, %s", where, w.operation, force)
	case w.changes != "":
		return refusal("uncommitted", "%s has uncommitted work; commit it, %s:\n%s", where, force, firstLines(w.changes))
	case w.unmerged != "" && w.doomed:
		return refusal("unmerged", "%s has unpushed commits or stashes, which exist nowhere else; push them, %s:\n%s", where, force, firstLines(w.unmerged))
	case w.unmerged != "":
		return refusal("unmerged", "%s has unmerged commits, which no other branch has; merge them, or use --force:\n%s", where, firstLines(w.unmerged))
	}
	return nil
}

func (w *work) findChanges(ctx context.Context) (string, error) {
	changes, err := w.git.run(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	if err != nil || changes != "" {
		return changes, err
	}
	index, err := w.readIndex(ctx)
	if err != nil || !index.hidesFiles {
		return "", err
	}
	staged, files, err := w.writeTrees(ctx, index)
	if err != nil {
		return "", err
	}
	return w.git.run(ctx, "diff-tree", "-r", "--name-status", staged, files)
}

// findUnmerged is for a worktree, whose repository stays. Only its HEAD, that HEAD's log and its private refs go.
func (w *work) findUnmerged(ctx context.Context) error {
	private, err := w.git.run(ctx, "for-each-ref", "--format=%(objectname)", "refs/worktree")
	if err != nil {
		return err
	}
	tips := strings.Fields(w.head + " " + private)
	ref, _ := w.git.run(ctx, "symbolic-ref", "--quiet", "HEAD")
	branch := strings.TrimPrefix(ref, "refs/heads/")
	// A pushed copy of the branch does not make it merged.
	w.unmerged, err = w.git.commitsOf(ctx, tips, "--not", "--exclude="+branch, "--branches", "--exclude=*/"+branch, "--remotes")
	if err != nil {
		return err
	}
	if w.unmerged != "" && private == "" && w.git.Merged(ctx, w.head, branch) {
		w.unmerged = ""
	}
	lasting := []string{"--not", "--branches", "--tags", "--remotes"}
	if w.orphans, err = w.git.newest(ctx, slices.Concat(tips, w.parked()), lasting...); err != nil {
		return err
	}
	// An amended commit stays in its branch's log, but one made on a detached HEAD has only this one.
	visited, _ := w.git.run(ctx, "rev-list", "--walk-reflogs", "HEAD", "--")
	logged, _ := w.git.run(ctx, "rev-list", "--walk-reflogs", "--branches", "--")
	candidates := strings.Fields(visited)
	for _, id := range slices.Concat(w.orphans, strings.Fields(logged)) {
		candidates = append(candidates, "^"+id)
	}
	forgotten, err := w.git.newest(ctx, candidates, lasting...)
	w.orphans = append(w.orphans, forgotten...)
	return err
}

// parked returns the commits that only an unfinished merge or rebase knows of.
func (w *work) parked() (ids []string) {
	for _, name := range []string{"MERGE_HEAD", "MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"} {
		data, _ := os.ReadFile(filepath.Join(w.gitDir, name))
		ids = append(ids, strings.Fields(string(data))...)
	}
	return ids
}

// findUnpushed is for a repository that goes whole. Its commits are safe on a remote, or in the main checkout's submodule.
func (w *work) findUnpushed(ctx context.Context) error {
	stashes, _ := w.git.run(ctx, "rev-list", "--walk-reflogs", "refs/stash", "--")
	tips, err := w.git.newest(ctx, strings.Fields(stashes), "--all", "--not", "--remotes")
	if err != nil {
		return err
	}
	if w.unmerged, err = w.git.commitsOf(ctx, w.notInTwin(ctx, tips), "--not", "--remotes"); err != nil {
		return err
	}
	// The project's history may point at a commit that only a log here remembers.
	tips, err = w.git.newest(ctx, nil, "--reflog", "--not", "--remotes")
	w.orphans = w.notInTwin(ctx, tips)
	return err
}

func (w *work) notInTwin(ctx context.Context, tips []string) []string {
	if w.twin == "" || !exists(w.twin) {
		return tips
	}
	return slices.DeleteFunc(tips, func(id string) bool {
		beyond, err := w.git.at(w.twin, "").run(ctx, "rev-list", "--max-count=1", id, "--not", "--all", "--")
		return err == nil && beyond == ""
	})
}

// commitsOf lists, for people, the first few commits that some tips and arguments of rev-list select.
func (g Git) commitsOf(ctx context.Context, tips []string, args ...string) (string, error) {
	if len(tips) == 0 {
		return "", nil
	}
	return g.revList(ctx, tips, append([]string{"--oneline", "--max-count=6"}, args...))
}

// newest returns those of the selected commits that are no other's parent.
func (g Git) newest(ctx context.Context, tips []string, args ...string) ([]string, error) {
	out, err := g.revList(ctx, tips, append([]string{"--parents", "--topo-order", "--ignore-missing"}, args...))
	var ids []string
	isParent := map[string]bool{}
	for line := range strings.Lines(out) {
		commits := strings.Fields(line)
		if !isParent[commits[0]] {
			ids = append(ids, commits[0])
		}
		for _, parent := range commits[1:] {
			isParent[parent] = true
		}
	}
	return ids, err
}

// revList gives the tips on stdin, which has no limit on their number.
func (g Git) revList(ctx context.Context, tips, args []string) (string, error) {
	not := slices.Index(args, "--not")
	return g.reading(strings.Join(tips, "\n")).run(ctx, slices.Concat([]string{"rev-list"}, args[:not], []string{"--stdin"}, args[not:], []string{"--"})...)
}
