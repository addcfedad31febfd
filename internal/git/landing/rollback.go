package landing

import (
	"context"
	"os"
	"path/filepath"

	"agentd/internal/git/worktree"
	"agentd/rpc"
)

// RollBack undoes the step that is half done, which must not have Landed. The commit of what was left
// stays, and so does a rebase that went through. If anyone may have edited the files of an unfinished
// rebase, they go into git first, and kept says where.
func (l *Landing) RollBack(ctx context.Context, edited bool) (kept []string, err error) {
	ctx = context.WithoutCancel(ctx)
	switch {
	case l.Step == "":
		return nil, nil
	case l.Step == rpc.LandMerge:
		err = l.restoreTarget(ctx)
	case !exists(filepath.Join(l.Root, ".git")):
		// The worktree has gone, and with it all that was half done.
	case l.Step == rpc.LandRebase || l.Step == rpc.LandFix:
		kept, err = l.abortRebase(ctx, edited)
	}
	if err == nil && l.Unsquashed != "" && exists(l.Root) && l.git.Commit(ctx, "refs/heads/"+l.Branch) == l.Tip {
		err = l.moveBranch(ctx, l.Tip, l.Unsquashed, "agentd land: roll back")
	}
	if err != nil {
		return kept, err
	}
	l.Unsquashed = ""
	return kept, l.End()
}

func (l *Landing) restoreTarget(ctx context.Context) error {
	checkout, err := worktree.Git(l.repository()).CheckoutOf(ctx, l.Into)
	if now, _ := l.Target(ctx); checkout == "" || now != l.Onto {
		return err
	}
	return putBack(ctx, l.gitIn(checkout), l.Onto, l.Tip)
}

// abortRebase does without git rebase --abort, which fails if git could not write all of its own state.
func (l *Landing) abortRebase(ctx context.Context, edited bool) (kept []string, err error) {
	if l.rebasing() {
		if edited {
			kept, err = l.Git().KeepFiles(ctx, l.Root)
		}
		if err == nil {
			_, err = l.git.Setting("core.hooksPath=/dev/null").Run(ctx, "checkout", "--quiet", "--force", l.Branch, "--")
		}
		if err == nil {
			_, err = l.git.Run(ctx, "rebase", "--quit")
		}
		if err != nil {
			return kept, err
		}
		_, _ = l.git.Run(ctx, "update-ref", "-d", "REBASE_HEAD") // It is only a hint for people.
		l.Conflicts = nil
	}
	if l.Step != rpc.LandRebase || l.Head(ctx) != l.Tip {
		return kept, nil
	}
	// Files of the target that git had begun to write would pass for the agent's work.
	return kept, putBack(ctx, l.git, l.Tip, l.Onto)
}

// Relink lets git find a worktree again whose removal was cut short. It reports whether there is one.
func (l *Landing) Relink() (bool, error) {
	link := filepath.Join(l.Root, ".git")
	if !exists(filepath.Join(l.GitDir, "HEAD")) || exists(link) {
		return exists(link), nil
	}
	if err := os.MkdirAll(l.Root, 0o777); err != nil {
		return true, err
	}
	return true, os.WriteFile(link, []byte("gitdir: "+l.GitDir+"\n"), 0o666)
}
