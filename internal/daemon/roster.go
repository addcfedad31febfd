package daemon

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"agentd/internal/agent"
	"agentd/internal/conversation"
	"agentd/rpc"
)

func (d *daemon) list(c *call, params rpc.ListParams) (rpc.AgentList, error) {
	cfg, err := d.settings.current()
	if err != nil {
		return rpc.AgentList{}, err
	}
	filter := strings.ToLower(cmp.Or(params.Filter, cfg.DefaultFilter))
	if !slices.Contains(rpc.Filters(), filter) {
		return rpc.AgentList{}, rpc.Errorf(rpc.CodeInvalidParams, "badFilter",
			"there is no filter %.40q; use one of %s", filter, strings.Join(rpc.Filters(), ", "))
	}
	d.addClientRoots(c)
	agents, err := d.roster(params)
	agents = slices.DeleteFunc(agents, func(a rpc.Agent) bool { return !a.Matches(filter) })
	return rpc.AgentList{Agents: agents, Unreachable: d.unreachableHosts()}, err
}

func checkWindow(minutes float64) error {
	if minutes < 0 {
		return rpc.Errorf(rpc.CodeInvalidParams, "badWindow", "windowMinutes must be more than 0")
	}
	return nil
}

// roster returns the managed agents, oldest first, then the observed sessions, latest first,
// and then those of other machines.
func (d *daemon) roster(params rpc.ListParams) ([]rpc.Agent, error) {
	if err := checkWindow(params.WindowMinutes); err != nil {
		return nil, err
	}
	var since time.Time
	if cfg, _ := d.settings.current(); !params.All {
		since = time.Now().Add(-minutes(cmp.Or(params.WindowMinutes, cfg.WindowMinutes)))
	}
	observed := d.library.Observed(since)

	runners := d.runners()
	agents := make([]rpc.Agent, 0, len(runners)+len(observed))
	for _, r := range runners {
		agents = append(agents, r.current())
	}
	for _, session := range observed {
		agents = append(agents, d.placed(session))
	}
	if !params.Local {
		agents = append(agents, d.currentHosts().Agents(params)...)
	}
	return agents, nil
}

// runners returns the managed agents, oldest first.
func (d *daemon) runners() []*runner {
	d.mu.Lock()
	runners := slices.Collect(maps.Values(d.agents))
	d.mu.Unlock()
	createdAt := func(r *runner) time.Time { return r.snapshot.Load().Record.CreatedAt }
	slices.SortFunc(runners, func(a, b *runner) int { return cmp.Or(createdAt(a).Compare(createdAt(b)), cmp.Compare(a.id, b.id)) })
	return runners
}

// current returns an agent's state with its present branch, which it reads anew because no event tells of a checkout.
func (r *runner) current() rpc.Agent {
	shown := r.shown()
	if r.d.places.update(&shown) {
		// Subscribers are to hear of it too.
		r.post(func() { r.step(agent.Tick{}) })
	}
	return shown
}

// placed completes an observed session with its place in git, its tokens and its status.
func (d *daemon) placed(session conversation.Observed) rpc.Agent {
	d.places.update(&session.Agent)
	session.Agent.Usage = d.tallies.of(session.Agent.ID)
	session.Agent.Summarize()
	return session.Agent
}

func (d *daemon) get(c *call, params rpc.AgentParams) (rpc.Agent, error) {
	found, err := d.find(params.Agent)
	return d.withUsage(c, found), err
}

// find returns the managed agent or observed session with a name or id.
func (d *daemon) find(nameOrID string) (rpc.Agent, error) {
	if nameOrID == "" {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeInvalidParams, "noAgentGiven", "no agent is named; give its name or id")
	}
	if r := d.runnerNamed(nameOrID); r != nil {
		return r.current(), nil
	}
	if session, ok := d.library.Find(nameOrID); ok {
		return d.placed(session), nil
	}
	return rpc.Agent{}, noAgent(nameOrID)
}

// runnerNamed returns the managed agent with a name or id, or nil.
func (d *daemon) runnerNamed(nameOrID string) *runner {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.lookUp(nameOrID)
}

// lookUp is runnerNamed for a caller that holds the lock.
func (d *daemon) lookUp(nameOrID string) *runner {
	if r := d.agents[nameOrID]; r != nil || nameOrID == "" {
		return r
	}
	var bySession *runner
	for _, r := range d.agents {
		s := r.snapshot.Load()
		if s.Agent.Name == nameOrID {
			return r
		}
		// What named an observed session still names it once it is taken over.
		if s.Record.Launch.ObservedID == nameOrID || sessionOf(&s.Agent) == nameOrID {
			bySession = r
		}
	}
	return bySession
}

func sessionOf(a *rpc.Agent) string {
	if a.Transcript == nil {
		return ""
	}
	return a.Transcript.SessionID
}

// managed returns a managed agent, or an error that says why there is none.
func (d *daemon) managed(nameOrID string) (*runner, error) {
	if r := d.runnerNamed(nameOrID); r != nil {
		return r, nil
	}
	observed, err := d.find(nameOrID)
	if err != nil {
		return nil, err
	}
	return nil, rpc.Errorf(rpc.CodeRefused, "notManaged",
		"%s was started outside agentd and is seen only through its transcript; once it has ended, agentd resume takes it over", observed.Name)
}

// change acts on a managed agent on its goroutine, and returns its new state.
func (d *daemon) change(nameOrID string, act func(*runner) error) (rpc.Agent, error) {
	r, err := d.managed(nameOrID)
	if err != nil {
		return rpc.Agent{}, err
	}
	err = r.ask(func() error { return act(r) })
	return r.shown(), err
}

func noAgent(nameOrID string) error {
	return rpc.Errorf(rpc.CodeNotFound, "noAgent", "there is no agent %.80q; agentd list shows them", nameOrID)
}
