package plan

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"agentd/internal/daemon/check"
	"agentd/internal/git"
	"agentd/rpc"
	"agentd/store"
)

// verify does what follows a task's turn: its landing, which includes the check, or else the check alone.
func (j job) verify() error {
	state, step := rpc.TaskChecking, j.check
	if j.spec.Land {
		state, step = rpc.TaskLanding, j.land
	} else if j.spec.Check == "" {
		return nil
	}
	if err := j.record(func(t *store.Progress) { t.State = state }); err != nil {
		return err
	}
	env, err := j.env()
	if err != nil {
		return err
	}
	if j.spec.Worktree.Branch != "" {
		env = git.Env(env)
	}
	agent := j.progress().Agent
	j.host.ShowCheck(agent, store.Check{Running: true})
	switch err = step(env); {
	case err == nil:
		j.host.ShowCheck(agent, store.Check{})
	case j.ctx.Err() == nil && !j.goesBack(err):
		summary, _, _ := strings.Cut(err.Error(), "\n")
		j.host.ShowCheck(agent, store.Check{Failure: strings.TrimSuffix(summary, ":")})
	}
	return err
}

// goesBack reports whether an error is a failed check that the agent is to hear of.
func (j job) goesBack(err error) bool {
	_, failed := errors.AsType[*check.Failure](err)
	return failed && j.ctx.Err() == nil && j.progress().Retried < j.spec.Retries
}

// checkLog is named by the task's position, since two names may be one to the file system.
func (j job) checkLog() string {
	return fmt.Sprintf("%s/%d-%s.log", j.plan.runner.logsOf(j.plan.ID), j.position+1, j.spec.Name)
}

func (j job) check(env rpc.Env) error {
	if err := j.record(func(t *store.Progress) { t.CheckLog = j.checkLog() }); err != nil {
		return err
	}
	return check.Check{Command: j.spec.Check, Dir: j.progress().Dir, Env: env, Log: j.checkLog()}.Run(j.ctx)
}

// Landing is a task's request to land its agent's work.
type Landing struct {
	rpc.LandParams
	// Fixes is how often a conflict or a failed check may go back to the agent.
	Fixes    int
	CheckLog string
	Progress func(rpc.LandProgress)
	// Landed hears where the target is, before the agent is removed.
	Landed func(commit string)
}

func (j job) land(env rpc.Env) error {
	progress := j.progress()
	ctx, cancel := context.WithCancel(j.ctx)
	var following sync.WaitGroup
	following.Go(func() { j.followQuestions(ctx, progress.Agent, rpc.TaskLanding) })
	landing, err := j.host.Land(j.ctx, Landing{
		LandParams: rpc.LandParams{Agent: progress.Agent, Into: j.spec.Into, Squash: j.spec.Squash, Check: j.spec.Check, Env: env},
		Fixes:      j.spec.Retries - progress.Retried, CheckLog: j.checkLog(), Progress: j.noteStep,
		Landed: func(commit string) { _ = j.record(func(t *store.Progress) { t.Landed = commit }) },
	})
	cancel()
	following.Wait()
	remark := landing.Warning
	if err != nil {
		// An earlier daemon may have landed the work and removed the agent. A task may also find nothing to change.
		reason := rpc.AsError(err).Reason
		if reason != "nothingToLand" && (reason != "noAgent" || progress.Landed == "") {
			return err
		}
		if progress.Landed == "" {
			remark = "there was nothing to land"
		}
	}
	return j.record(func(t *store.Progress) { t.Reason = remark })
}

func (j job) noteStep(step rpc.LandProgress) {
	switch {
	case step.Step == rpc.LandFix:
		_ = j.record(func(t *store.Progress) { t.Retried++ })
	case step.Step == rpc.LandCheck && step.Text != "":
		_ = j.record(func(t *store.Progress) { t.CheckLog = j.checkLog() })
	}
}
