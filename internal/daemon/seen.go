package daemon

import (
	"agentd/internal/agent"
	"agentd/rpc"
)

func (d *daemon) markSeen(_ *call, params rpc.AgentParams) (rpc.Agent, error) {
	found, err := d.find(params.Agent)
	if err == nil && !found.Managed {
		d.library.MarkSeen(found.ID)
		return d.find(found.ID)
	}
	return d.change(params.Agent, (*runner).markSeen)
}

func (r *runner) markSeen() error {
	seen := r.agent.Record()
	if !seen.State.See() {
		return nil
	}
	return r.commit("the change", func() error { return r.d.store.SaveState(&seen) }, agent.Seen{})
}
