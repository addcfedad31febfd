package daemon

import (
	"cmp"
	"sync"

	"agentd/internal/agent"
	"agentd/rpc"
)

// hold keeps other undos out of a work tree, and messages from its agents, until release.
// It refuses while a turn runs there. A dry run only checks.
func (u *undoing) hold(root string) error {
	if root == "" || u.held[root] != nil {
		return nil
	}
	d := u.r.d
	lock, _ := d.undoLocks.LoadOrStore(root, &sync.Mutex{})
	mu, _ := lock.(*sync.Mutex)
	if len(u.held) == 0 {
		mu.Lock()
	} else if !mu.TryLock() {
		// Waiting for a second work tree could wait for an undo that waits for the first.
		return rpc.Errorf(rpc.CodeRefused, "busy", "another undo is going on in %s; try again", root)
	}
	var ends []func()
	u.held[root] = func() {
		for _, end := range ends {
			end()
		}
		mu.Unlock()
	}
	if d.lander.Busy(root) {
		return rpc.Errorf(rpc.CodeRefused, "busy", "the worktree is being landed, so no file was changed")
	}
	agents, _ := d.roster(rpc.ListParams{Local: true})
	for _, other := range agents {
		if other.Checkout != root {
			continue
		}
		if err := refuseInTurn(&other); err != nil {
			return err
		}
		r, err := d.managed(other.ID)
		if err != nil || u.params.DryRun {
			continue
		}
		end, err := r.beginChange(func(s *agent.Snapshot) error {
			return cmp.Or(refuseIfChanging(s), refuseInTurn(&s.Agent))
		})
		if err != nil {
			return err
		}
		ends = append(ends, end)
		// The snapshot at the end of its last turn must not catch the undo.
		_, _, _ = d.checkpointed(u.call, r.id)
	}
	return nil
}

func (u *undoing) release() {
	for _, release := range u.held {
		release()
	}
}

func refuseInTurn(a *rpc.Agent) error {
	inTurn := a.Activity == rpc.ActivityWorking || a.Activity == rpc.ActivityWaiting
	if a.Managed {
		// A question outside a turn, as about trust, leads to no edit.
		inTurn = (a.Activity == rpc.ActivityWorking || a.Turn == rpc.TurnRunning || a.HeldBy == rpc.HoldTurn) && a.Process != rpc.ProcessExited && a.Process != rpc.ProcessShell
	}
	if !inTurn {
		return nil
	}
	return rpc.Errorf(rpc.CodeRefused, "turnRunning", "%s is in a turn in that work tree, so no file was changed; wait for its end, or interrupt it", a.Name)
}
