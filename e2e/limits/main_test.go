// Package limits tests what becomes of an agent that its provider refuses.
package limits

import (
	"path/filepath"
	"testing"

	"agentd/internal/testrig"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

const goOn = "The usage limit has reset. Continue the task where you stopped, and do not repeat what is done."

func continuing(t *testing.T) *testrig.Sandbox {
	t.Parallel()
	s := testrig.New(t)
	s.WriteFile(filepath.Join(s.AgentdHome, "config.toml"), `on_limit = "continue"
agents.trial = { kind = "practice", command = "agentd", args = ["practice"] }`)
	return s
}

func awaitLimited(agent *testrig.Agent) rpc.Agent {
	return agent.Await("limited", func(a rpc.Agent) bool { return a.Status == rpc.AgentLimited })
}
