package daemon

import (
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"agentd/internal/agent"
	"agentd/internal/git/gitplace"
	"agentd/rpc"
	"agentd/store"
)

// runner is one managed agent's goroutine. It alone steps the agent and carries out its effects,
// so a slow disk, git or holder delays no other agent.
type runner struct {
	d  *daemon
	id string
	// snapshot is the agent as clients see it. Reading it waits for nothing.
	snapshot atomic.Pointer[agent.Snapshot]
	// holds has the heldBy of each queued message, by its id. The store does not keep that.
	holds    sync.Map
	saver    *saver
	counting counting
	// helperEnv is what its holder keeps for the agents that it starts.
	helperEnv atomic.Pointer[rpc.Env]
	// reviewing is held while the review is read, changed and told. The goroutine never takes it.
	reviewing sync.Mutex

	mu   sync.Mutex
	jobs []func()
	// posted wakes the goroutine, and ended closes when it has returned.
	posted, ended chan struct{}

	// Only the goroutine uses the rest.
	agent *agent.Agent
	// link is the holder of the latest run, and nil once that has gone.
	link *link
	// timer brings the Tick that the latest step asked for.
	timer      *time.Timer
	alarm      alarm
	transcript following
	question   questionCache
	unasked    unaskedHandoff
	// noted is the worktree that was last noted in the store.
	noted gitplace.Place
	// conditions are what requests wait for.
	conditions map[*condition]bool
	// removed is true once the agent has left the roster, which ends the goroutine.
	removed bool
}

// newRunner starts an agent's goroutine. The agent joins the roster with its first step.
func (d *daemon) newRunner(record store.Agent) *runner {
	r := &runner{
		d: d, id: record.ID, saver: newSaver(d.Log), posted: make(chan struct{}, 1), ended: make(chan struct{}),
		agent: agent.New(record, d.settings.cli), timer: time.NewTimer(0), conditions: map[*condition]bool{},
	}
	r.agent.ContinuesAfterLimit = d.settings.continuesAfterLimit
	r.counting.busy = make(chan struct{}, 1)
	r.timer.Stop()
	go r.run()
	return r
}

func (r *runner) run() {
	defer close(r.ended)
	for !r.removed && r.d.ctx.Err() == nil {
		select {
		case <-r.posted:
			for _, job := range r.takeJobs() {
				r.perform(job)
			}
		case <-r.timer.C:
			r.perform(func() { r.step(agent.Tick{}) })
		case <-r.d.ctx.Done():
		}
	}
	r.timer.Stop()
	r.setAlarm(time.Time{})
	r.saver.close()
}

func (r *runner) takeJobs() (jobs []func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	jobs, r.jobs = r.jobs, nil
	return jobs
}

func (r *runner) perform(job func()) {
	if r.removed || r.d.ctx.Err() != nil {
		return
	}
	defer func() {
		// A bug that one agent meets must not end the daemon for the others.
		if recover() != nil {
			r.d.Log.Error("an agent's goroutine panicked", "agent", r.id, "stack", string(debug.Stack()))
		}
	}()
	// Nothing is decided on an older transcript than has been read.
	if read := r.transcript.take(); read != nil {
		r.step(*read)
	}
	job()
	r.checkConditions()
}

// post has the goroutine run a job, after those posted before. It never waits.
func (r *runner) post(job func()) {
	r.mu.Lock()
	r.jobs = append(r.jobs, job)
	r.mu.Unlock()
	select {
	case r.posted <- struct{}{}:
	default:
	}
}

// ask posts a job and waits for its result.
func (r *runner) ask(job func() error) error {
	result := make(chan error, 1)
	r.post(func() {
		var err error = errBug // This is the answer if the job panics.
		defer func() { result <- err }()
		err = job()
	})
	select {
	case err := <-result:
		return err
	case <-r.ended:
	}
	select {
	case err := <-result:
		return err
	default:
		return r.whyEnded()
	}
}

func (r *runner) whyEnded() error {
	if r.d.ctx.Err() != nil {
		return errStopping
	}
	return noAgent(r.id)
}

// tell gives the agent an input, and waits until all that follows has been done.
func (r *runner) tell(input agent.Input) error {
	return r.ask(func() error {
		r.step(input)
		return nil
	})
}

// shown returns the agent as clients see it.
func (r *runner) shown() rpc.Agent { return r.snapshot.Load().Agent }
