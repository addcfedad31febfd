package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"agentd/internal/daemon/check"
	"agentd/rpc"
	"agentd/store"
)

// job takes one task from wherever it stands to its end, on a goroutine of its own.
type job struct {
	// ctx ends with the plan, or when the task's time is up.
	ctx      context.Context
	plan     *run
	host     Host
	position int
	spec     store.TaskSpec
}

func (p *run) perform(position int) {
	j := job{ctx: p.ctx, plan: p, host: p.runner.host, position: position, spec: p.Tasks[position].Spec}
	if j.spec.Timeout > 0 {
		var cancel context.CancelFunc
		j.ctx, cancel = context.WithDeadline(p.ctx, j.progress().StartedAt.Add(j.spec.Timeout))
		defer cancel()
	}
	err := j.do()
	if p.runner.ctx.Err() != nil {
		return // the next daemon carries on
	}
	state, reason := rpc.TaskDone, j.progress().Reason
	if err != nil {
		state, reason = j.abandon(err)
	}
	_ = j.record(func(t *store.Progress) { t.State, t.Reason, t.EndedAt = state, reason, now() })
	p.runner.log.Info("task ended", "plan", p.ID, "task", position, "state", state)
}

// abandon clears up after a task that will not be done, and says how it has ended.
func (j job) abandon(cause error) (state rpc.TaskState, reason string) {
	progress, cut := j.progress(), j.ctx.Err() != nil
	// A prompt left in the queue would go in behind the plan's back, as after a resume.
	j.host.Cancel(progress.Message)
	if j.isVerified() && (!progress.Worked || cut) {
		j.host.ShowCheck(progress.Agent, store.Check{})
	}
	if cut && (!progress.Worked || j.spec.Land && progress.Retried > 0) {
		j.host.Stop(progress.Agent)
	}
	switch {
	case j.plan.ctx.Err() != nil:
		return rpc.TaskStopped, ""
	case cut:
		return rpc.TaskFailed, fmt.Sprintf("timed out after %s, while it was %s", j.spec.Timeout.Round(time.Millisecond), progress.State)
	}
	return rpc.TaskFailed, cause.Error()
}

// isVerified reports whether the task needs more than its turn to be done.
func (j job) isVerified() bool { return j.spec.Check != "" || j.spec.Land }

func (j job) do() error {
	for {
		if !j.progress().Worked {
			if err := j.prompt(); err != nil {
				return err
			}
			if err := j.awaitTurn(); err != nil {
				return err
			}
		}
		err := j.verify()
		switch failure, _ := errors.AsType[*check.Failure](err); {
		case err == nil || j.ctx.Err() != nil:
			return err
		case j.progress().Recheck && (!j.spec.Land || slices.Contains([]string{"checkFailed", "noAgent"}, rpc.AsError(err).Reason)):
			// The work is an earlier run's, and nobody has mended it.
			err = j.record(func(t *store.Progress) { t.State, t.Worked, t.Recheck = rpc.TaskStarting, false, false })
		case j.goesBack(err):
			err = j.record(func(t *store.Progress) {
				t.State, t.Worked, t.Message, t.Key = rpc.TaskRunning, false, "", j.host.NewID("task-")
				t.Retried, t.Feedback = t.Retried+1, failure.Message()
			})
		}
		if err != nil {
			return err
		}
	}
}

func (j job) progress() store.Progress {
	j.plan.runner.mu.Lock()
	defer j.plan.runner.mu.Unlock()
	return j.plan.Tasks[j.position].Progress
}

// record changes the task's progress, stores it and tells clients.
func (j job) record(change func(*store.Progress)) error {
	j.plan.runner.mu.Lock()
	defer j.plan.runner.mu.Unlock()
	change(&j.plan.Tasks[j.position].Progress)
	defer j.plan.advance()
	return j.plan.save(j.position)
}

// env waits until a client has brought the environment.
func (j job) env() (rpc.Env, error) {
	select {
	case <-j.plan.hasEnv:
	case <-j.ctx.Done():
	}
	j.plan.runner.mu.Lock()
	defer j.plan.runner.mu.Unlock()
	return j.plan.env, j.ctx.Err()
}

// prompt has an agent running with the prompt in its queue. It is harmless to repeat.
func (j job) prompt() error {
	if j.progress().Message != "" {
		return nil
	}
	agent, err := j.findOrStartAgent()
	if err == nil {
		err = j.record(func(t *store.Progress) { t.AgentName, t.Dir = agent.Name, agent.Cwd })
	}
	if err = errors.Join(err, j.ctx.Err()); err != nil {
		return err
	}
	if j.isVerified() {
		// Told before the turn, so that its end never reads as done until the check has passed.
		j.host.ShowCheck(agent.ID, store.Check{Due: true})
	}
	message, err := j.host.Send(rpc.SendParams{Agent: agent.ID, Text: cmp.Or(j.progress().Feedback, j.spec.Prompt), Key: j.progress().Key})
	if err != nil {
		return err
	}
	return j.record(func(t *store.Progress) { t.State, t.Message = rpc.TaskRunning, message.ID })
}

func (j job) findOrStartAgent() (rpc.Agent, error) {
	progress := j.progress()
	agent, missing := j.host.AwaitAgent(j.ctx, progress.Agent, func(*rpc.Agent) bool { return true })
	switch named := progress.AgentName != ""; {
	case named && progress.Key != "":
		return agent, missing
	case named && missing == nil && agent.Process != rpc.ProcessExited && agent.Process != rpc.ProcessShell:
		// The agent of an earlier run knows the work.
		return agent, j.record(func(t *store.Progress) { t.Key = j.host.NewID("task-") })
	case !named && missing == nil:
		// A daemon died while starting it. It has had no prompt, and its holder may be giving up.
		j.host.Remove(agent.ID)
	}
	env, err := j.env()
	if err != nil {
		return agent, err
	}
	id := j.host.NewID("a-")
	if err := j.record(func(t *store.Progress) { t.Agent, t.AgentName, t.Key = id, "", j.host.NewID("task-") }); err != nil {
		return agent, err
	}
	params := rpc.StartParams{Name: j.spec.Name, Kind: j.spec.Kind, Cwd: j.plan.Cwd, Env: env}
	if j.spec.Worktree.Branch != "" {
		params.Worktree = &j.spec.Worktree
	}
	return j.host.Start(j.ctx, id, params)
}

func (j job) awaitTurn() error {
	progress := j.progress()
	ctx, cancel := context.WithCancel(j.ctx)
	var following sync.WaitGroup
	following.Go(func() { j.followQuestions(ctx, progress.Agent, rpc.TaskRunning) })
	message, err := j.host.AwaitTurn(ctx, progress.Message)
	cancel()
	following.Wait()

	name := j.progress().AgentName
	switch {
	case err != nil && rpc.AsError(err).Reason == "exited":
		return fmt.Errorf("%s exited before it took the prompt; see agentd peek %[1]s", name)
	case err != nil:
		return err
	case message.Status != rpc.StatusDelivered && message.Reason != "":
		return fmt.Errorf("the prompt is %s: %s", message.Status, message.Reason)
	case message.Status != rpc.StatusDelivered:
		return fmt.Errorf("the prompt is %s", message.Status)
	case message.Turn == rpc.TurnInterrupted:
		return fmt.Errorf("the turn of %s was interrupted", name)
	case message.Turn == rpc.TurnError:
		return fmt.Errorf("the turn of %s ended in an error; see agentd peek %[1]s", name)
	case message.Turn != rpc.TurnCompleted:
		return fmt.Errorf("%s took the prompt, but no turn was seen to follow", name)
	}
	return j.record(func(t *store.Progress) { t.State, t.Reason, t.Worked = rpc.TaskRunning, "", true })
}

// followQuestions shows the task as waiting whenever its agent asks something, and otherwise in the given state.
func (j job) followQuestions(ctx context.Context, id string, otherwise rpc.TaskState) {
	for {
		shown := j.progress()
		agent, err := j.host.AwaitAgent(ctx, id, func(a *rpc.Agent) bool {
			state, reason := standing(a, otherwise)
			return state != shown.State || reason != shown.Reason || a.Name != shown.AgentName
		})
		if err != nil || ctx.Err() != nil {
			return
		}
		_ = j.record(func(t *store.Progress) {
			t.State, t.Reason = standing(&agent, otherwise)
			t.AgentName = agent.Name
		})
	}
}

func standing(a *rpc.Agent, otherwise rpc.TaskState) (state rpc.TaskState, reason string) {
	switch {
	case a.Question != nil:
		return rpc.TaskWaiting, fmt.Sprintf("%.200s", a.Question.Text)
	case a.Activity == rpc.ActivityWaiting:
		return rpc.TaskWaiting, ""
	case a.Queued > 0 && a.HeldBy == rpc.HoldDraft:
		return otherwise, "the prompt is held by a draft in the input box"
	}
	return otherwise, ""
}
