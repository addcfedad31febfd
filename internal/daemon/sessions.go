package daemon

import (
	"slices"

	"agentd/internal/conversation/usage"
	"agentd/rpc"
)

// sessionsOf returns an agent's session, and those that it has had before.
func (d *daemon) sessionsOf(agent *rpc.Agent) (sessions []usage.Session) {
	if agent.Managed {
		bindings, err := d.store.Bindings(agent.ID)
		d.logFailure("reading an agent's sessions", err)
		for _, binding := range bindings {
			sessions = append(sessions, usage.Session{Kind: binding.Kind, ID: binding.SessionID})
		}
	}
	// The store may not have the newest yet.
	id := sessionOf(agent)
	if id != "" && !slices.ContainsFunc(sessions, func(s usage.Session) bool { return s.ID == id }) {
		sessions = append(sessions, usage.Session{Kind: agent.Kind, ID: id})
	}
	return sessions
}

// sessionOwner is the agent that has a session, or had it until it was removed.
type sessionOwner struct {
	name    string
	present bool
}

func (d *daemon) sessionOwners() (map[usage.Session]sessionOwner, error) {
	retired, err := d.store.Retired()
	if err != nil {
		return nil, err
	}
	owners := map[usage.Session]sessionOwner{}
	for _, r := range retired {
		owners[usage.Session{Kind: r.Kind, ID: r.SessionID}] = sessionOwner{name: r.Name}
	}
	for _, r := range d.runners() {
		agent := r.shown()
		for _, session := range d.sessionsOf(&agent) {
			owners[session] = sessionOwner{agent.Name, true}
		}
	}
	return owners, nil
}

// sessionsOfRemoved returns the sessions of the last removed agent that had a name, oldest first.
func (d *daemon) sessionsOfRemoved(name string) (sessions []usage.Session) {
	retired, err := d.store.Retired()
	d.logFailure("reading the removed agents' sessions", err)
	last := -1
	for i, r := range retired {
		if r.Name != name {
			continue
		}
		if last >= 0 && !r.At.Equal(retired[last].At) {
			sessions = nil
		}
		sessions, last = append(sessions, usage.Session{Kind: r.Kind, ID: r.SessionID}), i
	}
	return sessions
}

// findEvenRemoved is find, which for the name of a removed agent gives its last session.
func (d *daemon) findEvenRemoved(nameOrID string) (rpc.Agent, error) {
	found, err := d.find(nameOrID)
	if err == nil {
		return found, nil
	}
	for _, session := range slices.Backward(d.sessionsOfRemoved(nameOrID)) {
		// A session that never had a prompt has no transcript.
		if found, err := d.find(session.ID); err == nil {
			return found, nil
		}
	}
	return rpc.Agent{}, err
}
