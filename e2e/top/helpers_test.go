package top_test

import (
	"path/filepath"
	"testing"

	"agentd/rpc"
)

func TestTopStartsAnAgentThatDelegatesAndStopsItWithItsHelper(t *testing.T) {
	s := newTeam(t)
	// Only a CLI that takes MCP has the choice. This stand-in for one starts a helper, and waits.
	config := filepath.Join(s.AgentdHome, "config.toml")
	s.WriteFile(config, s.read(config)+"[agents.lead]\nkind = 'codex'\ncommand = 'sh'\nargs = ['-c', 'agentd start fake; exec cat']\n")
	w := s.inTerminal(120, 30, "top")
	w.shows("No agents")
	w.Type("n")
	w.shows(`CLI +\w+.*enter start`)
	w.lacks("it starts none")
	w.Type("\x1b[D")
	w.shows(`CLI +lead.*Agents +it starts none`)
	w.Type("\x1b[Z\x1b[C")
	w.shows(`Agents +it may start and ask others.*enter start`)
	w.Type("\r")
	w.shows(`❯ lead [^\n]*delegates`)
	w.shows(`fake [^\n]*helper of lead`)

	w.Type("x")
	w.shows(`Stop lead\? It has 1 running helper \(fake\).*h with its helpers`)
	w.Type("h")
	w.shows("lead: stopped, with its helpers")
	equal(t, "the helper", s.Agent("fake").Get().Process, rpc.ProcessExited)
}
