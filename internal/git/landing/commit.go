package landing

import (
	"context"
	"io"
	"strings"

	"agentd/internal/git"
	"agentd/rpc"
)

// Rejection is a commit that one of the repository's hooks has refused.
type Rejection struct{ Output string }

func (r *Rejection) Error() string { return "a hook refused the commit: " + r.Output }

// Commit commits what is left, as the person would.
func (l *Landing) Commit(ctx context.Context, message string) error {
	if err := l.note(rpc.LandCommit); err != nil {
		return err
	}
	// A hook may format files as it lets the commit pass. That goes into the same commit.
	for _, flags := range [][]string{nil, {"--amend"}} {
		left, err := l.Uncommitted(ctx)
		if err == nil && len(left) > 0 {
			err = l.stage(ctx)
		}
		if err != nil || len(left) == 0 {
			return err
		}
		// A staged change may have been taken back in the file.
		if _, err := l.git.Run(ctx, "diff-index", "--cached", "--quiet", "HEAD", "--"); err == nil {
			return nil
		}
		if err := l.commitIndex(ctx, message, flags...); err != nil {
			return err
		}
	}
	return nil
}

func (l *Landing) commitIndex(ctx context.Context, message string, flags ...string) error {
	const refusedByHook = 1
	args := append([]string{"commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"}, flags...)
	code, err := l.author(ctx).Reading(message).Stream(ctx, io.Discard, args...)
	if code == refusedByHook {
		return &Rejection{Output: strings.TrimPrefix(err.Error(), "git commit failed: ")}
	}
	return err
}

// Messages returns the whole messages of the branch's own commits, oldest first, as one.
func (l *Landing) Messages(ctx context.Context, onto string) (string, error) {
	out, err := l.git.Run(ctx, "log", "-z", "--reverse", "--no-merges", "--no-show-signature", "--format=%B", onto+"..HEAD", "--")
	return strings.TrimSpace(strings.Join(git.Fields(out), "\n")), err
}

// Squash makes one commit of the branch's own. Those stay in the branch's reflog.
func (l *Landing) Squash(ctx context.Context, onto, message string) error {
	base, err := l.git.Run(ctx, "merge-base", onto, "HEAD")
	if err != nil {
		return refusal("noTarget", "the branches %s and %s have no commit in common", l.Branch, l.Into)
	}
	l.Unsquashed, l.Tip = l.Head(ctx), base
	if err := l.note(rpc.LandCommit); err != nil {
		return err
	}
	if err := l.moveBranch(ctx, l.Unsquashed, base, "agentd land: squash"); err != nil {
		return err
	}
	return l.commitIndex(ctx, message)
}

// moveBranch changes neither the index nor a file.
func (l *Landing) moveBranch(ctx context.Context, from, to, why string) error {
	_, err := l.git.Run(ctx, "update-ref", "--create-reflog", "-m", why, "refs/heads/"+l.Branch, to, from)
	return err
}
