package mcp_test

import (
	"testing"

	"agentd/internal/testrig/repo"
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
