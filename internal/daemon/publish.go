package daemon

import (
	"reflect"

	"agentd/internal/agent"
	"agentd/internal/git/worktree"
	"agentd/rpc"
)

// publish adds to a snapshot what takes I/O to know, and makes it what clients see.
func (r *runner) publish(next agent.Snapshot) {
	d, before := r.d, rpc.Agent{}
	if r.removed {
		return
	}
	if last := r.snapshot.Load(); last != nil {
		before = last.Agent
	}
	if before.Turn == rpc.TurnRunning && next.Agent.Turn != rpc.TurnRunning {
		// The turn may have changed the branch.
		d.places.forget(next.Agent.Cwd)
		go d.refreshReviewsIn(before.Checkout)
	}
	r.handOffIfLimited(&next)
	place := d.places.of(next.Agent.Cwd)
	setPlace(&next.Agent, place)
	next.Agent.Question = r.question.addTo(next.Agent.Question, next.Asked)
	next.Asked, next.Agent.Usage = nil, d.tallies.of(r.id)
	if place.Linked && place.Checkout != "" && place != r.noted && !next.Changing {
		r.noted = place
		note := worktree.NoteOf(place)
		r.saver.add(write{key: "worktree", do: func() error { return d.noteWorktree(note) }})
		r.saver.keepUp()
	}
	if exited := next.Agent.Process == rpc.ProcessExited; before.ID != "" && exited != (before.Process == rpc.ProcessExited) {
		d.Log.Info("process changed", "agent", r.id, "process", next.Agent.Process, "holderAlive", next.HasHolder)
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	r.snapshot.Store(&next)
	d.agents[r.id] = r
	if !reflect.DeepEqual(&before, &next.Agent) {
		d.broadcastAgent(&before, &next.Agent)
	}
	d.wakeWaiters(r.id)
}

func (r *runner) publishMessage(e agent.PublishMessage) {
	if e.Message.HeldBy != "" {
		r.holds.Store(e.Message.ID, e.Message.HeldBy)
	} else {
		r.holds.Delete(e.Message.ID)
	}
	if !e.Quiet {
		r.d.mu.Lock()
		defer r.d.mu.Unlock()
		r.d.broadcastMessage(e.Message)
	}
}
