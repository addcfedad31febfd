// Package plan reads a plan's file and runs its tasks, each in an agent, in the order of
// their dependencies. Every step is stored first, so a new daemon carries on and repeats none.
package plan

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"agentd/rpc"
	"agentd/store"
)

// keptPlans bounds the history. Running plans are always kept.
const keptPlans = 50

// Host is what a plan needs of the daemon.
type Host interface {
	// NewID returns a fresh id with that prefix.
	NewID(prefix string) string
	// Start starts an agent with that id. A name that is taken gets a number.
	Start(ctx context.Context, id string, params rpc.StartParams) (rpc.Agent, error)
	// AwaitAgent returns the agent once a condition holds, or an error if there is no such agent.
	AwaitAgent(ctx context.Context, id string, holds func(*rpc.Agent) bool) (rpc.Agent, error)
	Send(rpc.SendParams) (rpc.Message, error)
	// AwaitTurn returns a message once it has failed or its turn has ended.
	AwaitTurn(ctx context.Context, message string) (rpc.Message, error)
	// Cancel withdraws a message if it is still queued, and Stop ends an agent if it runs.
	Cancel(message string)
	Stop(agent string)
	// Remove ends an agent and forgets it.
	Remove(agent string)
	// Land lands an agent's work, once that agent is at rest.
	Land(context.Context, Landing) (rpc.Landing, error)
	// ShowCheck makes a task's check part of its agent's status.
	ShowCheck(agent string, check store.Check)
	// Changed tells clients. It must not call the Runner.
	Changed(rpc.Plan)
}

// Runner runs all of a daemon's plans.
type Runner struct {
	// ctx ends when the daemon stops, which leaves every task as it stands.
	ctx   context.Context
	host  Host
	store *store.Store
	log   *slog.Logger
	// checks has a folder for each plan, with the output of its checks.
	checks string

	mu       sync.Mutex
	plans    []*run // oldest first
	revision uint64
	// changed is closed and replaced at each change.
	changed chan struct{}
}

// Open returns a Runner that carries the stored plans on until ctx ends.
func Open(ctx context.Context, host Host, db *store.Store, checks string, log *slog.Logger) (*Runner, error) {
	stored, err := db.Plans()
	if err != nil {
		return nil, err
	}
	r := &Runner{ctx: ctx, host: host, store: db, checks: checks, log: log, changed: make(chan struct{})}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, plan := range stored {
		p := r.add(plan)
		for i, task := range p.Tasks {
			if task.State.Active() {
				go p.perform(i)
			}
		}
		p.advance()
	}
	return r, nil
}

// Run starts a plan, or joins it if it runs already. Unless again is set, it keeps what an
// earlier run of the same file in the same directory has done.
func (r *Runner) Run(plan store.Plan, env rpc.Env, again bool) (rpc.Plan, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	plan.ID, plan.StartedAt = r.host.NewID("p-"), now()
	i := slices.IndexFunc(r.plans, func(p *run) bool { return p.File == plan.File && p.Cwd == plan.Cwd })
	if i >= 0 {
		earlier := r.plans[i]
		switch running, same := earlier.running(), sameWork(&earlier.Plan, &plan); {
		case running && (again || !same || earlier.ctx.Err() != nil):
			return rpc.Plan{}, rpc.Errorf(rpc.CodeRefused, "planRunning",
				"an earlier run of %s is still going; to run it afresh or with changes, first end that with agentd plan stop %s", plan.File, earlier.ID)
		case running:
			earlier.supply(env)
			return earlier.shown, nil
		case same && !again && earlier.shown.State == rpc.PlanDone:
			return earlier.shown, nil
		case !again:
			carryOver(earlier.Tasks, plan.Tasks)
		}
		plan.ID = earlier.ID
	}
	if err := r.store.PutPlan(&plan); err != nil {
		return rpc.Plan{}, notStored(err)
	}
	if i >= 0 {
		r.drop(i)
	}
	r.prune()
	p := r.add(plan)
	p.supply(env)
	return p.shown, nil
}

// Resume gives a running plan its environment again. It changes nothing else.
func (r *Runner) Resume(name string, env rpc.Env) (rpc.Plan, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p, err := r.find(name)
	if err != nil {
		return rpc.Plan{}, err
	}
	p.supply(env)
	return p.shown, nil
}

// List returns the plans, oldest first.
func (r *Runner) List() []rpc.Plan {
	r.mu.Lock()
	defer r.mu.Unlock()
	plans := make([]rpc.Plan, len(r.plans))
	for i, p := range r.plans {
		plans[i] = p.shown
	}
	return plans
}

// Get returns a plan by its id, name or file.
func (r *Runner) Get(name string) (rpc.Plan, error) {
	plan, _, err := r.look(name)
	return plan, err
}

// Wait returns a plan once it has ended or, if after is not 0, has a later revision.
func (r *Runner) Wait(ctx context.Context, name string, after uint64) (rpc.Plan, error) {
	for {
		plan, changed, err := r.look(name)
		if err != nil || plan.State != rpc.PlanRunning || (after > 0 && plan.Revision > after) {
			return plan, err
		}
		select {
		case <-changed:
			name = plan.ID
		case <-ctx.Done():
			return plan, ctx.Err()
		}
	}
}

// Stop ends a plan's unfinished tasks and their agents, and returns once they have ended.
func (r *Runner) Stop(ctx context.Context, name string) (rpc.Plan, error) {
	r.mu.Lock()
	p, err := r.find(name)
	if err == nil {
		err = p.stop()
	}
	r.mu.Unlock()
	if err != nil {
		return rpc.Plan{}, err
	}
	return r.Wait(ctx, p.ID, 0)
}

func (r *Runner) look(name string) (rpc.Plan, <-chan struct{}, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p, err := r.find(name)
	if err != nil {
		return rpc.Plan{}, nil, err
	}
	return p.shown, r.changed, nil
}

// find prefers the plan that runs, and then the latest, among those that the name fits.
func (r *Runner) find(name string) (*run, error) {
	var latest, running *run
	for _, p := range r.plans {
		if !slices.Contains([]string{"", p.ID, p.File, p.shown.Name}, name) {
			continue
		}
		if latest = p; !p.running() {
			continue
		}
		if running != nil {
			return nil, rpc.Errorf(rpc.CodeInvalidParams, "severalPlans",
				"several plans run; name one by its id, such as %s (%s) or %s (%s)", running.ID, running.File, p.ID, p.File)
		}
		running = p
	}
	switch {
	case running != nil:
		return running, nil
	case latest != nil:
		return latest, nil
	case name == "":
		return nil, rpc.Errorf(rpc.CodeNotFound, "noPlan", "there is no plan; start one with agentd plan run FILE")
	}
	return nil, rpc.Errorf(rpc.CodeNotFound, "noPlan", "there is no plan %.200q; agentd plan status shows them", name)
}

func (r *Runner) add(plan store.Plan) *run {
	p := &run{runner: r, Plan: plan, hasEnv: make(chan struct{}), positions: map[string]int{}}
	p.ctx, p.cancel = context.WithCancel(r.ctx)
	for i, task := range plan.Tasks {
		p.positions[task.Spec.Name] = i
	}
	r.plans = append(r.plans, p)
	return p
}

func (r *Runner) drop(i int) {
	r.plans[i].cancel()
	r.plans = slices.Delete(r.plans, i, i+1)
}

func (r *Runner) prune() {
	for len(r.plans) >= keptPlans {
		i := slices.IndexFunc(r.plans, func(p *run) bool { return !p.running() })
		if i < 0 {
			return
		}
		id := r.plans[i].ID
		if err := errors.Join(r.store.DeletePlan(id), os.RemoveAll(r.logsOf(id))); err != nil {
			r.log.Error("deleting a plan", "error", err)
		}
		r.drop(i)
	}
}

func (r *Runner) logsOf(plan string) string { return filepath.Join(r.checks, plan) }

func notStored(err error) error {
	return rpc.Errorf(rpc.CodeFailed, "notStored", "the plan cannot go on, because the store could not be written: %v", err)
}
