package display

import (
	"slices"
	"strings"

	"agentd/rpc"
)

// Kinship says whose helper an agent is, among the listed ones, or that it may have helpers.
func Kinship(a *rpc.Agent, listed []rpc.Agent) string {
	switch {
	case a.HelperOf != "":
		if i := slices.IndexFunc(listed, func(other rpc.Agent) bool { return other.ID == a.HelperOf }); i >= 0 {
			return Line("helper of " + listed[i].Name)
		}
		return "helper"
	case a.Delegate:
		return "delegates"
	}
	return ""
}

// Helpers names some helpers, as in "2 running helpers (docs, tests)".
func Helpers(running []rpc.Agent) string {
	names := make([]string, len(running))
	for i := range running {
		names[i] = running[i].Name
	}
	return Line(Count(len(names), "running helper") + " (" + strings.Join(names, ", ") + ")")
}
