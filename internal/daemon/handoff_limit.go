package daemon

import (
	"cmp"
	"maps"
	"slices"

	"agentd/internal/agent"
	"agentd/internal/system/proc"
	"agentd/rpc"
	"agentd/store"
)

// unaskedHandoff is what on_limit has done about an agent's limit.
type unaskedHandoff struct {
	// turn is the latest for whose limit it was tried, and problem says why that did not hand over.
	turn    int
	problem string
}

// handOffIfLimited begins the handoff that on_limit asks for, once for each limit, and adds to the snapshot why there was none.
func (r *runner) handOffIfLimited(s *agent.Snapshot) {
	state := &s.Record.State
	switch {
	case s.Agent.Status != rpc.AgentLimited:
		return
	case r.unasked.turn == state.Latest.Number:
		s.Agent.Warning = cmp.Or(s.Agent.Warning, r.unasked.problem)
		return
	case s.Changing, s.Agent.Draft, s.Agent.PID == 0, state.Latest.StartedAt.Before(state.StartedAt):
		// A person is at it, or has resumed it in spite of the limit.
		return
	}
	cfg, _ := r.d.settings.current()
	to, limited := cfg.HandsTo(), *s
	if to == "" {
		return
	}
	r.unasked = unaskedHandoff{turn: state.Latest.Number}
	go func() {
		if err := r.d.handOffUnasked(&limited, to); err != nil {
			r.d.Log.Info("not handed over", "agent", r.id, "reason", rpc.AsError(err).Reason)
			r.post(func() {
				r.unasked.problem = "not handed over to " + to + ": " + err.Error()
				r.step(agent.Tick{})
			})
		}
	}()
}

func (d *daemon) handOffUnasked(s *agent.Snapshot, to string) error {
	what, err := d.launcher().Resolve(nil, to)
	if err != nil {
		return err
	}
	line := append(slices.Clone(s.Record.Launch.HandedFrom), store.Predecessor{Kind: s.Agent.Kind, Profile: s.Record.Launch.Profile})
	// A profile may be another account of the same CLI. A bare kind is not.
	if slices.ContainsFunc(line, func(p store.Predecessor) bool {
		return p.Kind == what.Kind && (what.Profile == "" || what.Profile == what.Kind || p.Profile == what.Profile)
	}) {
		return rpc.Errorf(rpc.CodeRefused, "ring", "that has had this work already")
	}
	plans, err := d.store.Plans()
	if err != nil {
		return err
	}
	for _, plan := range plans {
		if slices.ContainsFunc(plan.Tasks, func(t store.Task) bool { return t.Agent == s.Agent.ID && t.State != rpc.TaskDone }) {
			return rpc.Errorf(rpc.CodeRefused, "inPlan", "it is a task of a plan, which names its CLI")
		}
	}
	_, err = d.handOff(ownCall(d.ctx), rpc.HandoffParams{Agent: s.Agent.ID, To: to, Env: d.envOf(s)})
	return err
}

// envOf returns the environment in which a person started an agent. It is never stored, but the process has it.
func (d *daemon) envOf(s *agent.Snapshot) rpc.Env {
	pairs, _ := proc.Environ(s.Agent.PID)
	env := rpc.EnvFrom(pairs)
	if len(env) == 0 {
		return maps.Clone(d.Env)
	}
	// Its profile may name its own account or server.
	cfg, _ := d.settings.current()
	for name := range cfg.Agents[s.Record.Launch.Profile].Env {
		delete(env, name)
		if value, set := d.Env[name]; set {
			env[name] = value
		}
	}
	return env
}
