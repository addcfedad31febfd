package daemon

import (
	"cmp"
	"errors"
	"time"

	"agentd/rpc"
	"agentd/store"
)

// waitForMessage waits until a message has left the queue, or until its turn has ended.
func (d *daemon) waitForMessage(c *call, params rpc.MessageWaitParams) (rpc.Message, error) {
	goal := cmp.Or(params.For, "delivered")
	if goal != "delivered" && goal != "reply" {
		return rpc.Message{}, rpc.Errorf(rpc.CodeInvalidParams, "badGoal", "cannot wait for %.40q; use delivered or reply", goal)
	}
	limit, err := timeoutOf(params.TimeoutMs)
	if err != nil {
		return rpc.Message{}, err
	}
	r, err := d.ownerOf(params.ID)
	if r == nil {
		return d.getMessage(c, rpc.MessageParams{ID: params.ID})
	}
	var m store.Message
	// A stranded message cannot go in until someone resumes its agent.
	var stranded bool
	began := time.Now()
	if err == nil {
		err = r.await(c, limit, func() (done bool) {
			var unsettled bool
			m, unsettled = r.agent.Unsettled(params.ID)
			snapshot := r.snapshot.Load()
			stranded = m.Status == rpc.StatusQueued && snapshot.Agent.Process == rpc.ProcessExited && !snapshot.Changing
			return !unsettled || stranded || (!m.Status.Pending() && (goal == "delivered" || m.Turn != rpc.TurnRunning))
		})
	}
	if heir, _ := d.ownerOf(params.ID); heir != nil && heir != r {
		// It has gone to another agent with a handoff.
		if limit > 0 {
			params.TimeoutMs = max(1, (limit - time.Since(began)).Milliseconds())
		}
		return d.waitForMessage(c, params)
	}
	switch shown := r.shown(); {
	case errors.Is(err, errTimedOut) && m.HeldBy != "":
		return rpc.Message{}, rpc.Errorf(rpc.CodeTimeout, "timeout", "timed out: message %s is held by %s", m.ID, m.HeldBy)
	case errors.Is(err, errTimedOut):
		return rpc.Message{}, rpc.Errorf(rpc.CodeTimeout, "timeout", "timed out: message %s is %s, and %s is %s", m.ID, m.Status, shown.Name, standing(&shown))
	case err != nil && rpc.AsError(err).Reason != "noAgent":
		return rpc.Message{}, err
	case stranded:
		return rpc.Message{}, rpc.Errorf(rpc.CodeFailed, "exited",
			"%s exited before message %s went in; it stays queued for agentd resume %s", shown.Name, m.ID, shown.Name)
	}
	return d.getMessage(c, rpc.MessageParams{ID: params.ID})
}
