package landing

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agentd/internal/git/worktree"
	"agentd/rpc"
)

// ErrMoved says that the target is no longer where the branch was rebased onto.
var ErrMoved = errors.New("the target has moved")

// FastForward moves the target from onto to tip, with the files of its checkout. A person's edits there
// stay, or else it is refused. Once git has begun, it goes on even without the daemon.
func (l *Landing) FastForward(ctx context.Context, onto, tip string) error {
	checkout, err := l.VetTarget(ctx, onto, tip)
	if now, _ := l.Target(ctx); ctx.Err() == nil && now != onto {
		return ErrMoved
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	l.Tip, l.Onto, l.Unsquashed = tip, onto, ""
	if err := l.note(rpc.LandMerge); err != nil {
		return err
	}
	ctx, why := context.WithoutCancel(ctx), "agentd land "+l.Branch
	if checkout == "" {
		_, err = l.git.Run(ctx, "update-ref", "-m", why, "refs/heads/"+l.Into, tip, onto)
	} else {
		_, err = l.gitIn(checkout).With("GIT_REFLOG_ACTION="+why).Run(ctx,
			"merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", tip)
	}
	switch now, _ := l.Target(ctx); {
	case l.Landed(ctx):
		return nil
	case now != onto:
		return ErrMoved
	case err == nil:
		return refusal("targetDirty", "%s left the branch %s during the landing; see git reflog there", checkout, l.Into)
	case strings.Contains(err.Error(), "overwritten"), strings.Contains(err.Error(), "lose untracked"):
		return refusal("targetDirty", "%s has changes that are in the way; commit or stash them, and land again: %v", checkout, err)
	}
	return err
}

// Landed reports whether the journal's last step has moved the target.
func (l *Landing) Landed(ctx context.Context) bool {
	return l.Step == rpc.LandMerge && l.isAncestor(ctx, l.Tip, "refs/heads/"+l.Into)
}

// VetTarget says why the target could not now move from one commit to another. It returns the target's checkout, if it has one.
func (l *Landing) VetTarget(ctx context.Context, from, to string) (checkout string, err error) {
	if l.targetIsParked() {
		return "", refusal("inProgress", "the branch %s is being rebased or bisected; finish or abort that first", l.Into)
	}
	if checkout, err = l.Git().CheckoutOf(ctx, l.Into); checkout == "" {
		return "", err
	}
	g := l.gitIn(checkout)
	gitDir, err := g.Run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return "", err
	}
	if operation := worktree.Git(g).Operation(ctx, gitDir); operation != "" {
		return "", refusal("inProgress", "%s, which has the branch %s, is in the middle of %s; finish or abort that first", checkout, l.Into, operation)
	}
	files, err := disturbed(ctx, g, from, to)
	if len(files) == 0 {
		return checkout, err
	}
	var paths []string
	for _, file := range files {
		paths = append(paths, file.path)
	}
	return "", refusal("targetDirty", "%s has uncommitted changes to files that the landing would write; commit or stash them, and land again:\n%s", checkout, List(paths, 10))
}

// targetIsParked reports whether a checkout has left the target for a rebase or a bisection, and will come back to it.
func (l *Landing) targetIsParked() bool {
	for _, name := range []string{"rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"} {
		linked, _ := fs.Glob(os.DirFS(l.Repository), "worktrees/*/"+name)
		for _, path := range append(linked, name) {
			branch, _ := os.ReadFile(filepath.Join(l.Repository, path))
			if strings.TrimPrefix(strings.TrimSpace(string(branch)), "refs/heads/") == l.Into {
				return true
			}
		}
	}
	return false
}
