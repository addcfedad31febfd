package plan

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"agentd/rpc"
	"agentd/store"
)

// run is one run of a plan. The Runner's lock guards the tasks' progress, env and shown.
type run struct {
	runner *Runner
	store.Plan
	positions map[string]int
	// ctx ends when the plan is stopped, or the daemon.
	ctx    context.Context
	cancel context.CancelFunc
	// hasEnv is closed once a client has brought env, which is never stored.
	hasEnv chan struct{}
	env    rpc.Env
	shown  rpc.Plan
}

func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

func (p *run) running() bool {
	return slices.ContainsFunc(p.Tasks, func(t store.Task) bool { return t.State == rpc.TaskPending || t.State.Active() })
}

func (p *run) supply(env rpc.Env) {
	if p.env == nil && p.running() {
		p.env = env
		close(p.hasEnv)
	}
	p.advance()
}

// advance works out all that follows from the tasks' states. Every change ends with it.
func (p *run) advance() {
	for p.blockDependants() {
	}
	if p.startNext() != nil {
		p.advance()
		return
	}
	if !p.running() {
		p.env = nil
	}
	p.show()
}

// blockDependants blocks the tasks that need one that will not be done. It is not stored,
// since it follows from what is.
func (p *run) blockDependants() (found bool) {
	for i := range p.Tasks {
		task := &p.Tasks[i]
		for _, name := range task.Spec.After {
			if state := p.stateOf(name); task.State == rpc.TaskPending && (state == rpc.TaskFailed || state == rpc.TaskBlocked) {
				task.State, task.Reason, found = rpc.TaskBlocked, "needs "+name+" ("+string(state)+")", true
			}
		}
	}
	return found
}

// startNext starts as many tasks as may run, in the file's order. After an error, one has failed.
func (p *run) startNext() error {
	free := p.Parallel
	for _, task := range p.Tasks {
		if task.State.Active() {
			free--
		}
	}
	for i := 0; i < len(p.Tasks) && free > 0 && p.env != nil && p.ctx.Err() == nil; i++ {
		task := &p.Tasks[i]
		if task.State != rpc.TaskPending || len(p.undone(task)) > 0 {
			continue
		}
		task.State, task.StartedAt = rpc.TaskStarting, now()
		if err := p.save(i); err != nil {
			task.State, task.Reason, task.EndedAt = rpc.TaskFailed, err.Error(), now()
			return err
		}
		free--
		go p.perform(i)
	}
	return nil
}

func (p *run) stateOf(name string) rpc.TaskState { return p.Tasks[p.positions[name]].State }

// undone returns the names of the tasks that a task still waits for.
func (p *run) undone(task *store.Task) []string {
	return slices.DeleteFunc(slices.Clone(task.Spec.After), func(name string) bool { return p.stateOf(name) == rpc.TaskDone })
}

func (p *run) save(i int) error {
	if err := p.runner.store.SaveProgress(p.ID, i, p.Tasks[i].Progress); err != nil {
		p.runner.log.Error("saving a task", "plan", p.ID, "error", err)
		return notStored(err)
	}
	return nil
}

// stop ends the pending tasks, and has the active ones end themselves.
func (p *run) stop() error {
	if !p.running() {
		return nil
	}
	for i := range p.Tasks {
		if task := &p.Tasks[i]; task.State == rpc.TaskPending {
			task.State, task.EndedAt = rpc.TaskStopped, now()
		}
	}
	p.cancel()
	p.advance()
	if err := p.runner.store.PutPlan(&p.Plan); err != nil {
		return notStored(err)
	}
	return nil
}

// show tells clients of the plan, if it has changed.
func (p *run) show() {
	next, r := p.describe(), p.runner
	if next.Revision = p.shown.Revision; reflect.DeepEqual(&next, &p.shown) {
		return
	}
	r.revision++
	next.Revision = r.revision
	p.shown = next
	r.host.Changed(next)
	close(r.changed)
	r.changed = make(chan struct{})
}

func (p *run) describe() rpc.Plan {
	plan := rpc.Plan{
		ID: p.ID, Name: strings.TrimSuffix(filepath.Base(p.File), filepath.Ext(p.File)), File: p.File, Cwd: p.Cwd,
		State: rpc.PlanDone, Parallel: p.Parallel, StartedAt: p.StartedAt, EndedAt: p.StartedAt,
	}
	for i := range p.Tasks {
		task := p.describeTask(&p.Tasks[i])
		plan.Tasks = append(plan.Tasks, task)
		if task.EndedAt.After(plan.EndedAt) {
			plan.EndedAt = task.EndedAt
		}
		if task.State == rpc.TaskStopped {
			plan.State = rpc.PlanStopped
		} else if task.State != rpc.TaskDone && plan.State == rpc.PlanDone {
			plan.State = rpc.PlanFailed
		}
	}
	if p.running() {
		plan.State, plan.EndedAt, plan.NeedsEnv = rpc.PlanRunning, time.Time{}, p.env == nil
	}
	return plan
}

func (p *run) describeTask(t *store.Task) rpc.Task {
	task := rpc.Task{
		Name: t.Spec.Name, Kind: t.Spec.Kind, After: t.Spec.After, Worktree: t.Spec.Worktree.Branch,
		State: t.State, Message: t.Message, Reason: t.Reason, StartedAt: t.StartedAt, EndedAt: t.EndedAt,
		Retried: t.Retried, CheckLog: t.CheckLog, Landed: t.Landed,
	}
	if t.AgentName != "" {
		task.Agent, task.AgentName = t.Agent, t.AgentName
	}
	switch undone := p.undone(t); {
	case t.State == rpc.TaskPending && len(undone) > 0:
		task.Reason = "after " + strings.Join(undone, ", ")
	case p.env == nil && (t.State == rpc.TaskPending || t.State == rpc.TaskStarting || t.State == rpc.TaskChecking || t.State == rpc.TaskLanding):
		task.Reason = "waits for agentd plan run to reconnect"
	}
	return task
}
