package daemon

import (
	"context"

	"agentd/internal/agent"
	"agentd/internal/daemon/plan"
	"agentd/rpc"
	"agentd/store"
)

// planHost lets plans do what a client could.
type planHost struct{ d *daemon }

func (planHost) NewID(prefix string) string { return newID(prefix) }

func (h planHost) Start(ctx context.Context, id string, params rpc.StartParams) (rpc.Agent, error) {
	wanted := params.Name
	for {
		h.d.mu.Lock()
		params.Name = freeName(wanted, h.d.nameTaken)
		h.d.mu.Unlock()
		if checkName(params.Name) != nil {
			params.Name = "" // the number made it too long
		}
		if agent, err := h.d.startAs(ownCall(ctx), id, params); err == nil || rpc.AsError(err).Reason != "nameTaken" {
			return agent, err
		}
	}
}

func (h planHost) AwaitAgent(ctx context.Context, id string, holds func(*rpc.Agent) bool) (rpc.Agent, error) {
	h.d.mu.Lock()
	defer h.d.mu.Unlock()
	err := h.d.await(ctx, id, 0, func() bool { return h.d.agents[id] == nil || holds(&h.d.agents[id].snapshot.Load().Agent) })
	if r := h.d.agents[id]; r != nil {
		return r.shown(), err
	}
	return rpc.Agent{}, noAgent(id)
}

func (h planHost) Send(params rpc.SendParams) (rpc.Message, error) {
	return h.d.send(ownCall(h.d.ctx), params)
}

func (h planHost) AwaitTurn(ctx context.Context, message string) (rpc.Message, error) {
	return h.d.awaitWork(ctx, message)
}

func (h planHost) Cancel(message string) {
	c, params := ownCall(h.d.ctx), rpc.MessageParams{ID: message}
	// Cancelling a failed one would dismiss it before a person has seen it.
	if found, err := h.d.getMessage(c, params); err == nil && found.Status.Pending() {
		_, _ = h.d.cancelMessage(c, params)
	}
}

func (h planHost) Stop(agent string) {
	_, _ = h.d.stopAgent(ownCall(h.d.ctx), rpc.StopParams{Agent: agent})
}

func (h planHost) Remove(agent string) {
	_, _ = h.d.remove(ownCall(h.d.ctx), rpc.RemoveParams{Agent: agent})
}

func (h planHost) Land(ctx context.Context, task plan.Landing) (rpc.Landing, error) {
	request, err := h.d.landRequest(ownCall(ctx), task.LandParams)
	if err == nil {
		err = request.Agent.AwaitRest(ctx)
	}
	if err != nil {
		return rpc.Landing{}, err
	}
	request.Fixes, request.CheckLog, request.Progress, request.Landed = task.Fixes, task.CheckLog, task.Progress, task.Landed
	return h.d.lander.Land(ctx, request)
}

func (h planHost) ShowCheck(id string, check store.Check) {
	if r, err := h.d.managed(id); err == nil {
		_ = r.tell(agent.Checked{Check: check})
	}
}

func (h planHost) Changed(changed rpc.Plan) {
	h.d.mu.Lock()
	defer h.d.mu.Unlock()
	h.d.broadcast(rpc.MethodPlanDidChange, "plan", changed, everyone)
}
