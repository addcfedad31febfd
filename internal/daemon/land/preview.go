package land

import (
	"cmp"
	"context"
	"fmt"

	"agentd/internal/client/display"
	"agentd/internal/git/landing"
)

// preview fills the result with what a landing would do.
func (r *run) preview(ctx context.Context) (err error) {
	if r.work, err = landing.Look(r.Git, r.Folder); err != nil {
		return err
	}
	result := &r.result
	step := func(format string, args ...any) { result.Steps = append(result.Steps, fmt.Sprintf(format, args...)) }
	result.Untrusted = r.Untrusted != nil
	if r.work.Step != "" {
		r.describeSite()
		step("Finish or roll back the landing onto %s that was cut short at its %s step.", r.work.Into, r.work.Step)
		step("Land what is then left of %s.", r.work.Branch)
		return nil
	}
	if err := r.locate(ctx); err != nil {
		return err
	}
	onto, err := r.work.Target(ctx)
	if err != nil {
		return err
	}
	head := r.work.Head(ctx)
	if result.Commits, err = r.work.Commits(ctx, onto, head); err != nil {
		return err
	}
	if result.Uncommitted, err = r.work.Uncommitted(ctx); err != nil {
		return err
	}
	count := len(result.Commits)
	if len(result.Uncommitted) > 0 {
		result.Message = r.leftoverMessage()
		step("Commit what is left in %s.", display.Count(len(result.Uncommitted), "file"))
		count++
	} else if r.work.Git().Has(ctx, onto, head) {
		return r.errNothing()
	}
	if r.Squash {
		if result.Message, err = r.squashMessage(ctx, onto); err != nil {
			return err
		}
		step("Squash %s into one.", display.Count(count, "commit"))
		count = 1
	}
	if r.work.Behind(ctx, onto) {
		if result.Conflicts, err = r.work.Foresee(ctx, onto); len(result.Conflicts) > 0 {
			step("Rebase %s onto %s, which will meet a conflict in %s.", result.Branch, result.Into, display.Count(len(result.Conflicts), "file"))
		} else {
			step("Rebase %s onto %s.", result.Branch, result.Into)
		}
	}
	if r.Check != "" {
		step("Run the check: %s", r.Check)
	}
	step("Move %s forward by %s. Nothing is pushed.", result.Into, display.Count(count, "commit"))
	if !r.Keep {
		step("Remove %s and its worktree, with the files that git ignores there. The branch stays.", result.Name)
	}
	return err
}

// squashMessage is the one that was given, or else those of the branch's commits.
func (r *run) squashMessage(ctx context.Context, onto string) (string, error) {
	messages, err := r.work.Messages(ctx, onto)
	return cmp.Or(r.Message, messages, r.leftoverMessage()), err
}
