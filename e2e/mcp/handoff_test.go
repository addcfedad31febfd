package mcp_test

import (
	"testing"

	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestTheGuardsGoAlongWithAHandoff(t *testing.T) {
	w := newWorld(t)
	lead := w.start("lead", "--delegate")
	w.may("lead", "start", "--name", "helper", "puppet")
	w.may("helper", "start", "--name", "deepest", "puppet")
	w.mayNot("lead", forAPerson, "handoff", "helper", "--to", "puppet")

	for _, name := range []string{"deepest", "helper", "lead"} {
		w.Run("handoff", name, "--to", "puppet", "--name", name+"2")
		w.mayNot(name+"2", forAPerson, "keys", name, "x")
	}
	repo.Equal(t, "their places", []any{w.Agent("lead2").Get().Delegate, w.Agent("helper2").Get().HelperOf}, []any{true, lead.ID})
	w.mayNot("deepest2", "deep", "start", "puppet")
}

func TestAStarterFollowsItsHelpersWorkPastALimit(t *testing.T) {
	w := newWorld(t)
	w.onLimit("continue")
	w.start("lead", "--delegate")
	m := w.modelOf("lead")
	m.refused("start_agent", args{"kind": "puppet", "prompt": "limit 1s", "name": "helper"}, "failed (limit)", "wait_for_agent without a handle")
	m.call("wait_for_agent", args{"agent": "helper"}, "helper has ended turn 2", "The usage limit has reset")

	m.refused("send_message", args{"agent": "helper", "text": "limit 1h"}, "It goes on by itself at")
	queued := m.begin("send_message", args{"agent": "helper", "text": "approve"})
	w.Agent("helper").Await("with a queue", func(a rpc.Agent) bool { return a.Queued == 1 })
	w.Run("handoff", "helper", "--to", "puppet", "--name", "heir")
	w.want(<-queued, false, "heir asks the person")
	heir := w.Agent("heir")
	heir.Answer(heir.AwaitQuestion(), 1)
	m.call("wait_for_agent", args{"agent": "helper"}, "heir has ended turn 2")
	m.call("stop_agent", args{"agent": "helper"}, "heir has stopped")
}
