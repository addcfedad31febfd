package daemon

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"agentd/internal/gitplace"
	"agentd/internal/transcript"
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

	d.mu.Lock()
	managed := make([]*agent, 0, len(d.agents))
	for _, a := range d.agents {
		managed = append(managed, a)
	}
	slices.SortFunc(managed, func(a, b *agent) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID)) })
	agents := make([]rpc.Agent, 0, len(managed)+len(observed))
	for _, a := range managed {
		agents = append(agents, d.current(a))
	}
	d.mu.Unlock()

	for _, session := range observed {
		agents = append(agents, d.placed(session))
	}
	if !params.Local {
		agents = append(agents, d.currentHosts().Agents(params)...)
	}
	return agents, nil
}

// current returns an agent's state. No event tells of a change of branch, so it looks.
func (d *daemon) current(a *agent) rpc.Agent {
	if place := d.places.of(a.shown.Cwd); place.Branch != a.shown.Branch || place.Project != a.shown.Project {
		d.show(a)
	}
	return a.shown
}

func (d *daemon) placed(session transcript.Observed) rpc.Agent {
	d.places.fill(&session.Agent)
	session.Agent.Summarize()
	return session.Agent
}

func (d *daemon) get(_ *call, params rpc.AgentParams) (rpc.Agent, error) { return d.find(params.Agent) }

// find returns the managed agent or observed session with a name or id.
func (d *daemon) find(nameOrID string) (rpc.Agent, error) {
	if nameOrID == "" {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeInvalidParams, "noAgentGiven", "no agent is named; give its name or id")
	}
	d.mu.Lock()
	if a := d.managed(nameOrID); a != nil {
		defer d.mu.Unlock()
		return d.current(a), nil
	}
	d.mu.Unlock()
	if session, ok := d.library.Find(nameOrID); ok {
		return d.placed(session), nil
	}
	return rpc.Agent{}, noAgent(nameOrID)
}

func (d *daemon) managed(nameOrID string) *agent {
	if a := d.agents[nameOrID]; a != nil {
		return a
	}
	for _, a := range d.agents {
		if a.Name == nameOrID {
			return a
		}
	}
	// What named an observed session still names it once it is taken over.
	for _, a := range d.agents {
		if nameOrID != "" && (a.Launch.ObservedID == nameOrID || a.session.binding.SessionID == nameOrID) {
			return a
		}
	}
	return nil
}

// lockManaged returns a managed agent with the daemon's lock held, or an error without it.
func (d *daemon) lockManaged(nameOrID string) (*agent, error) {
	d.mu.Lock()
	if a := d.managed(nameOrID); a != nil {
		return a, nil
	}
	d.mu.Unlock()
	observed, err := d.find(nameOrID)
	if err != nil {
		return nil, err
	}
	return nil, rpc.Errorf(rpc.CodeRefused, "notManaged",
		"%s was started outside agentd and is seen only through its transcript; once it has ended, agentd resume takes it over", observed.Name)
}

// change acts on a managed agent under the lock, and returns its new state.
func (d *daemon) change(nameOrID string, act func(*agent) error) (rpc.Agent, error) {
	a, err := d.lockManaged(nameOrID)
	if err != nil {
		return rpc.Agent{}, err
	}
	defer d.mu.Unlock()
	if err := act(a); err != nil {
		return rpc.Agent{}, err
	}
	d.refresh(a)
	return a.shown, nil
}

func noAgent(nameOrID string) error {
	return rpc.Errorf(rpc.CodeNotFound, "noAgent", "there is no agent %.80q; agentd list shows them", nameOrID)
}

func (d *daemon) markSeen(_ *call, params rpc.AgentParams) (rpc.Agent, error) {
	found, err := d.find(params.Agent)
	if err == nil && !found.Managed {
		d.library.MarkSeen(found.ID)
		return d.find(found.ID)
	}
	return d.change(params.Agent, func(a *agent) error {
		seen := a.Agent
		seen.State.Unseen = false
		if err := d.store.SaveState(&seen); err != nil {
			return notStored("the change", err)
		}
		a.State, a.saved = seen.State, seen.State
		return nil
	})
}

// places remembers for a moment where directories stand, since many agents share one.
type places struct {
	mu    sync.Mutex
	known map[string]gitplace.Place
	since time.Time
}

func (p *places) of(dir string) gitplace.Place {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.known == nil || time.Since(p.since) > time.Second {
		p.known, p.since = map[string]gitplace.Place{}, time.Now()
	}
	place, ok := p.known[dir]
	if !ok {
		place = gitplace.Of(dir)
		p.known[dir] = place
	}
	return place
}

func (p *places) fill(a *rpc.Agent) {
	place := p.of(a.Cwd)
	a.Project, a.Checkout, a.Branch = place.Project, place.Checkout, place.Branch
}

func (p *places) forget(dir string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.known, dir)
}
