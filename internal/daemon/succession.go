package daemon

import (
	"cmp"
	"slices"

	"agentd/rpc"
	"agentd/store"
)

// runnerOf returns the managed agent with an id, or nil.
func (d *daemon) runnerOf(id string) *runner {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.agents[id]
}

// recordOf returns an agent's record. That of an observed session has only its id and name.
func (d *daemon) recordOf(a *rpc.Agent) store.Agent {
	if r := d.runnerOf(a.ID); r != nil {
		return r.snapshot.Load().Record
	}
	return store.Agent{ID: a.ID, Name: a.Name}
}

// workOf names a piece of work by the first agent or session that had it.
func workOf(record store.Agent) string {
	if line := record.Launch.HandedFrom; len(line) > 0 {
		return cmp.Or(line[0].ObservedID, line[0].ID)
	}
	return cmp.Or(record.Launch.ObservedID, record.ID)
}

// successorOf returns the agent that has, or is about to have, another's work, or nil.
func (d *daemon) successorOf(a *rpc.Agent) *runner {
	for _, r := range slices.Backward(d.runners()) {
		record := r.snapshot.Load().Record
		if record.StartedBy != a.ID || len(record.Launch.HandedFrom) == 0 {
			continue
		}
		// A session that has gone on outside agentd since has work of its own again.
		if record.State.TakingOver || a.HandedTo == r.id || !a.Managed && a.LastActivity.Before(record.CreatedAt) {
			return r
		}
	}
	return nil
}

func errHandedOver(name string, to *runner) error {
	return rpc.Errorf(rpc.CodeRefused, "handedOver", "%s has handed its work over to %s; use that agent", name, to.shown().Name)
}

// checkNotHandedOver refuses what only makes sense for the agent that now has the work.
func (r *runner) checkNotHandedOver() error {
	if heir := r.heir(); heir != nil {
		return errHandedOver(r.shown().Name, heir)
	}
	return nil
}

// heir returns the latest agent to have got the work that this one has handed over, or nil.
func (r *runner) heir() *runner {
	if r.shown().HandedTo == "" {
		return nil
	}
	if heirs := r.d.heirsOf(r.id); len(heirs) > 0 {
		return heirs[len(heirs)-1]
	}
	return nil
}

// checkSoleWorker refuses to let an agent run while another runs that has had the same work.
func (d *daemon) checkSoleWorker(record store.Agent) error {
	for _, r := range d.runners() {
		s := r.snapshot.Load()
		if r.id == record.ID || workOf(s.Record) != workOf(record) || len(s.Record.Launch.HandedFrom)+len(record.Launch.HandedFrom) == 0 {
			continue
		}
		if s.Changing || s.Agent.Process != rpc.ProcessExited {
			return rpc.Errorf(rpc.CodeRefused, "handedOver",
				"%s has the work of %s through a handoff, and two agents must not do it at once; stop it first with agentd stop %[1]s", s.Agent.Name, record.Name)
		}
	}
	return nil
}

// spentPredecessors returns the agents that have handed their work to this one, and have not run since.
func (r *runner) spentPredecessors() (spent []*runner) {
	for _, earlier := range r.snapshot.Load().Record.Launch.HandedFrom {
		if other := r.d.runnerOf(earlier.ID); other != nil && other.shown().HandedTo != "" && vetExited(other) == nil {
			spent = append(spent, other)
		}
	}
	return spent
}

// withPredecessors returns the ids of the agents whose use of a worktree ends with this one's.
func (r *runner) withPredecessors() []string {
	ids := []string{r.id}
	for _, other := range r.spentPredecessors() {
		ids = append(ids, other.id)
	}
	return ids
}

// removePredecessors follows the removal of the agent with its worktree.
func (r *runner) removePredecessors() {
	for _, other := range r.spentPredecessors() {
		_, err := other.remove(func() error { return vetExited(other) })
		r.d.logFailure("removing an agent that had handed over", err)
	}
}

// inherited returns the whole checkpoints of the agents whose work this one has, oldest first. Those that are
// no longer to review have the number 0. They are read where they are, so an undo of one shows here too.
func (r *runner) inherited() (turns []store.CheckpointRecord) {
	record := r.snapshot.Load().Record
	for _, earlier := range record.Launch.HandedFrom {
		kept, err := r.d.store.Checkpoints(earlier.ID, earlier.LastTurn-keptTurns+1)
		r.d.logFailure("reading checkpoints", err)
		for _, turn := range kept {
			if !turn.Whole() || turn.Turn > earlier.LastTurn {
				continue
			}
			if turn.Turn <= earlier.Reviewed || !record.State.Review.Inherits {
				turn.Turn = 0
			}
			turns = append(turns, turn)
		}
	}
	return turns
}

// inheritedBy returns the inherited turns that a diff begins with, and has the diff say so.
func (r *runner) inheritedBy(what *comparison, params rpc.DiffParams) (turns []store.CheckpointRecord) {
	if params.Turn != 0 {
		return nil
	}
	if next := r.heir(); next != nil && !params.All {
		what.note("What was to review has gone to %s with the work.", next.shown().Name)
	}
	for _, turn := range r.inherited() {
		if turn.Turn != 0 || params.All {
			turn.Turn = max(turn.Turn, 1)
			turns = append(turns, turn)
		}
	}
	if len(spansOf(turns)) > 0 {
		what.note("It includes the turns from before the handoff.")
	}
	return turns
}

// heirsOf returns the agents that have had the work of the one with that id.
func (d *daemon) heirsOf(id string) []*runner {
	return slices.DeleteFunc(d.runners(), func(r *runner) bool {
		return !slices.ContainsFunc(r.snapshot.Load().Record.Launch.HandedFrom, func(p store.Predecessor) bool { return p.ID == id })
	})
}
