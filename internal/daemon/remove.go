package daemon

import (
	"agentd/internal/agent"
	"agentd/rpc"
)

func (d *daemon) remove(c *call, params rpc.RemoveParams) (rpc.Agent, error) {
	r, err := d.managed(params.Agent)
	if err != nil {
		return rpc.Agent{}, err
	}
	var kept string
	last, err := r.remove(func() (err error) {
		if params.Worktree {
			kept, err = d.endWithWorktree(c, r, params)
		}
		return err
	})
	if err == nil && params.Worktree {
		r.removePredecessors()
	}
	if kept != "" {
		last.Warning = kept
	}
	return last, err
}

// remove calls first, and unless that fails, stops and forgets the agent. No resume can come between the two.
func (r *runner) remove(first func() error) (rpc.Agent, error) {
	end, err := r.beginChange(refuseIfChanging)
	if err != nil {
		return rpc.Agent{}, err
	}
	defer end()
	if err = first(); err == nil {
		err = r.endHolder(r.d.ctx)
	}
	if err == nil {
		err = r.ask(r.forget)
	}
	return r.shown(), err
}

// forget takes an agent that has no holder out of the store and the roster.
func (r *runner) forget() error {
	if err := r.saver.then(func() error { return r.d.store.DeleteAgent(r.id) }); err != nil {
		return rpc.Errorf(rpc.CodeFailed, "notStored",
			"%s has ended, but it and its queue were not removed, because the store could not be written: %v", r.shown().Name, err)
	}
	r.d.forgetLanding(r.id)
	r.leaveRoster()
	r.d.inBackground(r.d.sweepCheckpoints)
	return nil
}

// leaveRoster ends the goroutine of an agent that has no holder and has left the store.
func (r *runner) leaveRoster() {
	r.step(agent.Removed{})
	r.transcript.close()
	r.removed = true
	r.d.mu.Lock()
	defer r.d.mu.Unlock()
	delete(r.d.agents, r.id)
	r.d.tallies.forget(r.id)
	r.d.broadcastRemoval(r.id, everyone)
}
