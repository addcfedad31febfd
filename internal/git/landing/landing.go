// Package landing has the git steps that bring a worktree's branch onto another: commit, squash,
// rebase and fast-forward. Only the last touches the target. A journal lets a later run finish or roll back each.
package landing

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"agentd/internal/git"
	"agentd/internal/git/gitplace"
	"agentd/internal/git/worktree"
	"agentd/rpc"
)

// Site is a worktree, and the branch for which its work is meant.
type Site struct {
	Root       string `json:"root"`
	GitDir     string `json:"gitDir"`
	Repository string `json:"repository"`
	Branch     string `json:"branch"`
	Into       string `json:"into"`
	// Keep is true if the worktree is to stay afterwards.
	Keep bool `json:"keep,omitempty"`
}

// Landing is one agent's landing.
type Landing struct {
	journal
	// folder holds the journal and the lock.
	folder string
	lock   *lock
	git    git.Git
}

// Look reads the state of the landing that is kept in a folder, for a caller that changes nothing.
func Look(g git.Git, folder string) (*Landing, error) {
	j, err := readJournal(folder)
	return &Landing{journal: j, folder: folder, git: g.In(cmp.Or(j.Root, g.Dir)).With("GIT_EDITOR=true")}, err
}

// Open is Look once no git of an earlier landing runs. The caller must call Close.
func Open(ctx context.Context, g git.Git, folder string) (*Landing, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	held, err := takeLock(ctx, filepath.Join(folder, "lock"))
	if err != nil {
		return nil, err
	}
	l, err := Look(g.Adjusting(held.under(finishing)), folder)
	if err != nil {
		held.release()
		return nil, err
	}
	l.lock = held
	return l, nil
}

// Close lets the next landing begin.
func (l *Landing) Close() { l.lock.release() }

// Git runs in the worktree, and holds the landing's lock.
func (l *Landing) Git() worktree.Git { return worktree.Git(l.git) }

// repository runs git without the worktree, which may have gone.
func (l *Landing) repository() git.Git { return l.git.At(l.Repository, "") }

// gitIn runs git in another checkout. One that only core.worktree names has no .git to lead git to the repository.
func (l *Landing) gitIn(checkout string) git.Git {
	if gitplace.Of(l.Repository).Checkout == checkout {
		return l.git.At(l.Repository, checkout)
	}
	return l.git.In(checkout)
}

// author is the git that makes commits, with the person's hooks. Since a hook may never return, it ends with the daemon.
// The commits are the person's, unless git knows no name for them.
func (l *Landing) author(ctx context.Context) git.Git {
	g := l.git.Adjusting(l.lock.under(ending))
	if _, err := l.git.Run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		return g.Setting("user.name=agentd", "user.email=agentd@localhost")
	}
	return g
}

// Locate finds the worktree that holds an agent's directory, its branch, and its target unless into names one.
func (l *Landing) Locate(ctx context.Context, name, dir, into string) error {
	place := gitplace.Of(dir)
	if !exists(dir) {
		return refusal("noWorktree", "the directory of %s, %s, has gone; agentd resume makes a worktree again", name, dir)
	}
	if !place.Linked || place.Checkout == "" {
		return refusal("noWorktree", "%s has no worktree of its own, so there is nothing to land: its changes are already in %s, where you can commit them. "+
			"An agent that is started with --worktree BRANCH can be landed", name, cmp.Or(place.Checkout, dir))
	}
	l.git = l.git.In(place.Checkout)
	gitDir, err := l.git.Run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	if l.Resolving() {
		// The rebase has detached HEAD, and has its target already.
		if into != "" && into != l.Into {
			return refusal("inProgress", "%s is in the middle of a rebase onto %s; land it there, or run git rebase --abort in %s", name, l.Into, l.Root)
		}
		return nil
	}
	l.Site = Site{Root: place.Checkout, GitDir: gitDir, Repository: place.Repository, Branch: place.Branch}
	if err := l.vetBranch(ctx); err != nil {
		return err
	}
	if l.Into = into; into == "" {
		l.Into = l.Git().Target(ctx, l.Branch)
	}
	if l.Into == "" || l.Into == l.Branch {
		return rpc.Errorf(rpc.CodeInvalidParams, "noTarget", "name the branch for %s to land on with --into; it cannot be its own, %s", name, l.Branch)
	}
	_, err = l.Target(ctx)
	return err
}

// vetBranch refuses a worktree that is not simply on its branch.
func (l *Landing) vetBranch(ctx context.Context) error {
	if operation := l.Git().Operation(ctx, l.GitDir); operation != "" {
		return refusal("inProgress", "the worktree %s is in the middle of %s; finish or abort that first", l.Root, operation)
	}
	switch place := gitplace.Of(l.Root); {
	case place.Detached || l.Head(ctx) == "":
		return refusal("noBranch", "the worktree %s is on no branch that has a commit; see git switch", l.Root)
	case place.Branch != l.Branch:
		return refusal("noBranch", "the worktree %s has changed from the branch %s to %s; look at it, and land again", l.Root, l.Branch, place.Branch)
	}
	return nil
}

// Head returns the commit that the worktree is at.
func (l *Landing) Head(ctx context.Context) string { return l.git.Commit(ctx, "HEAD") }

// Target returns the commit that the target is at.
func (l *Landing) Target(ctx context.Context) (string, error) {
	// Unlike rev-parse, this takes no main~1 for a branch.
	id, err := l.repository().Run(ctx, "show-ref", "--verify", "--hash", "refs/heads/"+l.Into)
	if err != nil {
		return "", cmp.Or(ctx.Err(), error(rpc.Errorf(rpc.CodeNotFound, "noTarget", "there is no local branch %.80q to land on", l.Into)))
	}
	return id, nil
}

// Commits returns those that lead from one commit to another, oldest first.
func (l *Landing) Commits(ctx context.Context, from, to string) ([]rpc.LandedCommit, error) {
	out, err := l.repository().Run(ctx, "log", "-z", "--reverse", "--no-show-signature", "--format=%H %s", from+".."+to, "--")
	commits := []rpc.LandedCommit{}
	for _, line := range git.Fields(out) {
		id, subject, _ := strings.Cut(line, " ")
		commits = append(commits, rpc.LandedCommit{ID: id, Subject: subject})
	}
	return commits, err
}

func (l *Landing) isAncestor(ctx context.Context, ancestor, commit string) bool {
	_, err := l.repository().Run(ctx, "merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func refusal(reason, format string, args ...any) error {
	return rpc.Errorf(rpc.CodeRefused, reason, format, args...)
}
