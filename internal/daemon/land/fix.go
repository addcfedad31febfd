package land

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"agentd/internal/client/display"
	"agentd/internal/daemon/check"
	"agentd/internal/git/landing"
	"agentd/rpc"
)

const conflictMessage = `Your work is being rebased onto the branch %s, and there is a conflict in:

%s

The rebase has stopped in your worktree, %s
Edit each file so that it keeps what both sides meant and has no conflict markers left. For a file that has no markers, such as one that a side deleted, choose with git add or git rm.
You need not commit or continue the rebase: that is done when your turn ends. Do not push, and leave %[1]s alone.`

// messageFor asks the agent to mend what a landing failed on. It is empty for what no agent can mend.
func (r *run) messageFor(err error) (message string, conflicts []string) {
	if conflict, ok := errors.AsType[*landing.Conflict](err); ok {
		return fmt.Sprintf(conflictMessage, r.work.Into, landing.List(conflict.Paths, 50), r.work.Root), conflict.Paths
	}
	if failure, ok := errors.AsType[*check.Failure](err); ok {
		return fmt.Sprintf("Your work is committed and rebased onto the branch %s. %s", r.work.Into, failure.Message()), nil
	}
	if rejection, ok := errors.AsType[*landing.Rejection](err); ok {
		return "A git hook refused the commit of your work:\n\n" + check.Quote(rejection.Output) +
			"\n\nFix the cause, and leave the hook as it is. The commit is tried again when your turn ends.", nil
	}
	return "", nil
}

// fix gives the worktree to the agent for one turn.
func (r *run) fix(ctx context.Context, text string, conflicts []string) error {
	name := r.result.Name
	notFixed := func(format string, args ...any) error {
		code := rpc.CodeFailed
		if len(conflicts) > 0 {
			code = rpc.CodeRefused
			format, args = format+"; the conflict is in:\n%s", append(args, landing.List(conflicts, 10))
		}
		return r.giveUp(ctx, rpc.Errorf(code, "notFixed", format, args...))
	}
	if process := r.Agent.Now().Process; process == rpc.ProcessExited || process == rpc.ProcessShell {
		return notFixed("%s cannot fix its work, because it is not running; see agentd resume", name)
	}
	var err error
	if len(conflicts) == 0 {
		// A squash that a hook has refused is taken back.
		_, err = r.work.RollBack(ctx, r.edited)
	}
	if err == nil {
		err = r.work.HandOver(conflicts)
	}
	if err != nil {
		return r.giveUp(ctx, err)
	}
	r.edited = true
	r.result.Fixes++
	what := "its work"
	if len(conflicts) > 0 {
		what = "the conflict in " + display.Count(len(conflicts), "file")
	}
	r.say(rpc.LandFix, "Asking %s to fix %s (%d of %d). If it asks something, see agentd answer %[1]s.", name, what, r.result.Fixes, r.Fixes)
	message, err := r.Agent.Ask(ctx, text)
	if err == nil && message.Turn == rpc.TurnCompleted {
		err = r.Agent.AwaitRest(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return r.giveUp(ctx, ctx.Err())
	case err != nil:
		return notFixed("%s could not be asked to fix its work: %v", name, err)
	case message.Status != rpc.StatusDelivered:
		return notFixed("the message that asks %s to fix its work is %s", name, strings.TrimSuffix(string(message.Status)+": "+message.Reason, ": "))
	case message.Turn != rpc.TurnCompleted:
		return notFixed("the turn in which %s was to fix its work did not complete; see agentd peek %[1]s", name)
	}
	return nil
}

// giveUp rolls back what is half done, and words the error for a person.
func (r *run) giveUp(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		cause = ctx.Err()
	}
	failure := *r.explain(cause)
	// The files are not taken from under an agent that is resolving them. The next landing goes on from there.
	if r.work.Step == rpc.LandFix && r.vetRest() != nil {
		return &failure
	}
	kept, err := r.work.RollBack(ctx, r.edited)
	if len(kept) > 0 {
		failure.Message += "\nThe rebase was rolled back. Its files are kept in " + strings.Join(kept, " and ")
	}
	if err != nil {
		failure.Message += fmt.Sprintf("\nThe landing could not be rolled back: %v\nOnce that is mended, agentd land %s does it", err, r.result.Name)
	}
	return &failure
}

func (r *run) explain(err error) *rpc.Error {
	into, advice := r.work.Into, "the same command with --fix gives it to "+r.result.Name
	if r.result.Fixes > 0 {
		advice = fmt.Sprintf("%s has had %s to fix it", r.result.Name, display.Count(r.result.Fixes, "turn"))
	}
	if conflict, ok := errors.AsType[*landing.Conflict](err); ok {
		return rpc.Errorf(rpc.CodeRefused, "conflict", "%s has a conflict with %s, which is untouched; %s:\n%s",
			r.work.Branch, into, advice, landing.List(conflict.Paths, 10))
	}
	if failure, ok := errors.AsType[*check.Failure](err); ok {
		if failure.Log != "" {
			advice += ". The whole output is in " + failure.Log
		}
		return rpc.Errorf(rpc.CodeFailed, "checkFailed", "%v\n%s is untouched; %s", failure, into, advice)
	}
	if rejection, ok := errors.AsType[*landing.Rejection](err); ok {
		return rpc.Errorf(rpc.CodeFailed, "commitRefused", "%v\n%s is untouched; %s", rejection, into, advice)
	}
	if errors.Is(err, context.Canceled) {
		return rpc.Errorf(rpc.CodeCancelled, "cancelled", "the landing was ended before %s moved", into)
	}
	return rpc.AsError(err)
}
