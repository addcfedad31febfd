package land

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"agentd/internal/client/display"
	"agentd/internal/daemon/check"
	"agentd/internal/git"
	"agentd/internal/git/gitplace"
	"agentd/internal/git/landing"
	"agentd/rpc"
)

// maxMoves is how often a landing starts again because somebody has moved the target under it.
const maxMoves = 5

// run is one landing under way.
type run struct {
	Request
	lander *Lander
	work   *landing.Landing
	result rpc.Landing
	// edited is true once the agent has had the worktree in the middle of this landing.
	edited bool
	// committed is true once the agent's own work is in a commit, so that what is left after that is a fix.
	committed bool
}

// Land carries a request out.
func (l *Lander) Land(ctx context.Context, request Request) (rpc.Landing, error) {
	agent := request.Agent.Now()
	r := &run{Request: request, lander: l, result: rpc.Landing{
		Agent: agent.ID, Name: agent.Name, Check: request.Check, Commits: []rpc.LandedCommit{}, Uncommitted: []string{},
	}}
	root := gitplace.Of(r.Git.Dir).Checkout
	if r.DryRun {
		if l.Busy(root) {
			return r.result, errBusy(agent.Name)
		}
		err := r.preview(ctx)
		return r.result, err
	}
	release, err := l.claim(agent, root)
	if err != nil {
		return r.result, err
	}
	defer release()
	if r.work, err = landing.Open(ctx, r.Git, r.Folder); err != nil {
		return r.result, err
	}
	defer r.work.Close()
	err = r.land(ctx)
	return r.result, err
}

func (r *run) land(ctx context.Context) error {
	if finished, err := r.recoverEarlier(ctx); finished || err != nil {
		return err
	}
	if err := r.locate(ctx); err != nil {
		return err
	}
	if r.Untrusted != nil {
		return r.Untrusted
	}
	for {
		err := r.attempt(ctx)
		if err == nil {
			r.finish(ctx, false)
			return nil
		}
		message, conflicts := r.messageFor(err)
		if message == "" || r.result.Fixes >= r.Fixes {
			return r.giveUp(ctx, err)
		}
		if err := r.fix(ctx, message, conflicts); err != nil {
			return err
		}
	}
}

func (r *run) locate(ctx context.Context) error {
	if err := r.work.Locate(ctx, r.result.Name, r.Git.Dir, r.Into); err != nil {
		return err
	}
	r.work.Keep = r.Keep
	r.describeSite()
	return r.vetRest()
}

func (r *run) describeSite() {
	r.result.Worktree, r.result.Branch, r.result.Into = r.work.Root, r.work.Branch, r.work.Into
}

// vetRest refuses a worktree whose files an agent may be changing.
func (r *run) vetRest() error {
	worker := r.Agent.Worker(r.work.Root)
	switch {
	case worker == nil:
		return nil
	// Waiting would not help with a message that is held for a time or by a draft.
	case worker.Activity == rpc.ActivityIdle && worker.Queued > 0:
		return rpc.Errorf(rpc.CodeRefused, "inTurn",
			"%s has a queued message that will start a turn in %s; land after that turn, or cancel the message, which agentd messages %[1]s shows", worker.Name, r.work.Root)
	}
	return rpc.Errorf(rpc.CodeRefused, "inTurn", "%s is at work in %s; land after agentd wait %[1]s", worker.Name, r.work.Root)
}

func (r *run) say(step rpc.LandStep, format string, args ...any) {
	r.Progress(rpc.LandProgress{Agent: r.result.Agent, Name: r.result.Name, Step: step, Text: fmt.Sprintf(format, args...)})
}

func (r *run) awaitTurn(ctx context.Context) (release func(), err error) {
	return r.lander.awaitTurn(ctx, target{r.work.Repository, r.work.Into}, func() {
		r.say(rpc.LandWait, "Waiting for another landing onto %s.", r.work.Into)
	})
}

// attempt holds the target from the rebase to the fast-forward. It lets go for a fix, which may take long.
func (r *run) attempt(ctx context.Context) error {
	release, err := r.awaitTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	for range maxMoves {
		if err = r.pass(ctx); r.work.Step == rpc.LandMerge && err != nil {
			// The next landing must not meet half-written files. If this fails, giveUp says so.
			_, _ = r.work.RollBack(ctx, false)
		}
		if !errors.Is(err, landing.ErrMoved) {
			return err
		}
		r.say(rpc.LandRebase, "%s has moved meanwhile, so the landing starts again.", r.work.Into)
	}
	return rpc.Errorf(rpc.CodeRefused, "busy", "%s moved during each of %d tries; land again when it is quieter", r.work.Into, maxMoves)
}

// pass goes through the steps once.
func (r *run) pass(ctx context.Context) error {
	turn := r.Agent.Now().TurnNumber
	err := r.vetRest()
	if err == nil {
		err = r.work.TakeBack(ctx)
	}
	if err != nil {
		return err
	}
	onto, err := r.work.Target(ctx)
	if err == nil {
		err = r.commit(ctx, onto)
	}
	if err == nil && r.work.Behind(ctx, onto) {
		r.say(rpc.LandRebase, "Rebasing %s onto %s.", r.work.Branch, r.work.Into)
		err = r.work.Rebase(ctx, onto)
	}
	if err != nil {
		return err
	}
	tip := r.work.Head(ctx)
	if r.result.Commits, err = r.work.Commits(ctx, onto, tip); err == nil {
		err = r.check(ctx, onto, tip, turn)
	}
	if err != nil {
		return err
	}
	r.say(rpc.LandMerge, "Moving %s forward by %s.", r.work.Into, display.Count(len(r.result.Commits), "commit"))
	return r.work.FastForward(ctx, onto, tip)
}

// commit commits what is left, and squashes.
func (r *run) commit(ctx context.Context, onto string) error {
	left, err := r.work.Uncommitted(ctx)
	if err != nil {
		return err
	}
	if r.Squash && r.result.Message == "" {
		if r.result.Message, err = r.squashMessage(ctx, onto); err != nil {
			return err
		}
	}
	if len(left) > 0 {
		message := r.leftoverMessage()
		if r.result.Fixes == 0 {
			r.result.Uncommitted = left
		}
		r.result.Message = cmp.Or(r.result.Message, message)
		r.say(rpc.LandCommit, "Committing what is left in %s.", display.Count(len(left), "file"))
		if err := r.work.Commit(ctx, message); err != nil {
			return err
		}
	}
	r.committed = true
	// A fix may leave nothing, as when the agent takes the target's side. That is a landing too.
	if !r.edited && r.work.Git().Has(ctx, onto, r.work.Head(ctx)) {
		return r.errNothing()
	}
	if !r.Squash {
		return nil
	}
	commits, err := r.work.Commits(ctx, onto, "refs/heads/"+r.work.Branch)
	if err != nil {
		return err
	}
	messages, err := r.work.Messages(ctx, onto)
	if err != nil || len(commits) == 0 || len(commits) == 1 && messages == r.result.Message {
		return err
	}
	r.say(rpc.LandCommit, "Squashing %s into one.", display.Count(len(commits), "commit"))
	return r.work.Squash(ctx, onto, r.result.Message)
}

func (r *run) errNothing() error {
	return rpc.Errorf(rpc.CodeRefused, "nothingToLand",
		"%s has nothing that %s lacks; agentd rm %[1]s --worktree removes it", r.result.Name, r.work.Into)
}

// leftoverMessage is for the commit of what is left.
func (r *run) leftoverMessage() string {
	const subjectWidth = 72
	if r.committed {
		return "Fix what kept " + r.work.Branch + " from landing"
	}
	title := display.Fit(display.Line(r.Agent.Now().Title), subjectWidth)
	return cmp.Or(r.Message, title, "Add the work of "+r.result.Name)
}

// check runs the check, and makes sure that what it checked is all of the agent's work.
func (r *run) check(ctx context.Context, onto, tip string, turn int) error {
	undisturbed := func() error {
		if r.Agent.Now().TurnNumber != turn {
			return rpc.Errorf(rpc.CodeRefused, "inTurn", "%s began a turn during the landing; land again after agentd wait %[1]s", r.result.Name)
		}
		return r.vetRest()
	}
	if r.Check == "" {
		return undisturbed()
	}
	// A check may take long, and would be in vain.
	if _, err := r.work.VetTarget(ctx, onto, tip); err != nil {
		return err
	}
	r.say(rpc.LandCheck, "Running the check: %s", r.Check)
	var failure, disturbance error
	err := r.work.DuringCheck(ctx, func() (alone bool) {
		failure = check.Check{Command: r.Check, Dir: r.checkDir(), Env: git.Env(r.Git.Env), Log: r.CheckLog, Show: func(output string) {
			r.Progress(rpc.LandProgress{Agent: r.result.Agent, Name: r.result.Name, Step: rpc.LandCheck, Output: output})
		}}.Run(ctx)
		disturbance = undisturbed()
		return disturbance == nil
	})
	return cmp.Or(disturbance, failure, err)
}

// checkDir is the agent's directory for a check that was given for this agent, and the root for the project's.
func (r *run) checkDir() string {
	if r.AtRoot || gitplace.Of(r.Git.Dir).Checkout == "" {
		return r.work.Root
	}
	return r.Git.Dir
}

// finish follows the fast-forward. The work has landed, so nothing that goes wrong now is an error.
func (r *run) finish(ctx context.Context, halfRemoved bool) {
	ctx = context.WithoutCancel(ctx)
	if r.result.Commit = r.work.Tip; r.Landed != nil {
		r.Landed(r.result.Commit)
	}
	if r.Keep || r.work.Keep {
		_ = r.work.End() // At worst, the next landing finds that this one is finished.
		return
	}
	r.say(rpc.LandRemove, "Removing %s and its worktree.", r.result.Name)
	var err error
	if r.result.Warning, err = r.remove(ctx, halfRemoved); err != nil {
		r.result.Warning = fmt.Sprintf("%s and its worktree stay: %s", r.result.Name, strings.TrimSpace(err.Error()))
		// After a refusal nothing is half done. After a failure, the next landing finishes the removal.
		if rpc.AsError(err).Code == rpc.CodeRefused && !halfRemoved {
			_ = r.work.End()
		}
	}
	r.result.Removed = err == nil
}

func (r *run) remove(ctx context.Context, halfRemoved bool) (kept string, err error) {
	switch there, err := r.work.Relink(); {
	case err != nil:
		return "", err
	case !there:
		return r.Agent.Remove(nil, false)
	}
	if err := r.vetRest(); err != nil {
		return "", err
	}
	g := r.work.Git()
	return r.Agent.Remove(&g, (halfRemoved || len(r.work.Litter) > 0) && r.work.Spent(ctx, halfRemoved))
}
