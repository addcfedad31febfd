package daemon

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"agentd/internal/agent"
	"agentd/rpc"
)

var goals = []string{"ready", "idle", "working", "waiting", "exited"}

func (d *daemon) wait(c *call, params rpc.WaitParams) (rpc.Agent, error) {
	goal := cmp.Or(params.For, "ready")
	if !slices.Contains(goals, goal) {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeInvalidParams, "badGoal", "cannot wait for %.40q; use one of %s", goal, strings.Join(goals, ", "))
	}
	limit, err := timeoutOf(params.TimeoutMs)
	if err != nil {
		return rpc.Agent{}, err
	}
	last, err := d.find(params.Agent)
	if err != nil {
		return rpc.Agent{}, err
	}
	if goal == "ready" && !last.Managed {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "notManaged", "%s was started outside agentd and is never ready; wait for idle instead", last.Name)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	var met, gone bool
	// An observed session that has never changed is not in d.observed, so it has gone only if it was there.
	_, told := d.observed[last.ID]
	err = d.await(c, last.ID, limit, func() bool {
		settled := true
		if r := d.agents[last.ID]; r != nil {
			last, settled = r.shown(), settledIn(r.snapshot.Load(), goal)
		} else if observed, ok := d.observed[last.ID]; ok {
			last, told = observed, true
		} else {
			gone = last.Managed || told
		}
		met = !gone && reaches(&last, goal) && settled
		return met || gone || last.Process == rpc.ProcessExited
	})
	switch {
	case errors.Is(err, errTimedOut):
		return rpc.Agent{}, rpc.Errorf(rpc.CodeTimeout, "timeout", "timed out waiting for %s to be %s; it is %s", last.Name, goal, standing(&last))
	case err != nil || met:
		return last, err
	case gone:
		return rpc.Agent{}, noAgent(last.Name)
	}
	return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "exited", "%s exited before it was %s", last.Name, goal)
}

func reaches(a *rpc.Agent, goal string) bool {
	switch goal {
	case "ready":
		return a.Ready
	case "exited":
		return a.Process == rpc.ProcessExited
	}
	return string(a.Activity) == goal
}

// settledIn keeps a wait from ending too soon for the command that follows it in a script.
func settledIn(s *agent.Snapshot, goal string) bool {
	switch goal {
	case "ready", "idle":
		return s.Drained
	case "waiting":
		return s.Agent.Question != nil || s.Agent.Unreadable
	}
	return true
}

// standing says in a few words what an agent is at, for the error of a wait that has timed out.
func standing(a *rpc.Agent) string {
	if a.HeldBy == "" {
		return string(a.Activity)
	}
	return string(a.Activity) + ", held by " + string(a.HeldBy)
}
