// Package copilot describes GitHub Copilot CLI.
package copilot

import "agentd/aca"

// New returns the description of GitHub Copilot CLI.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:     "copilot",
		Name:     "GitHub Copilot CLI",
		Programs: []string{"copilot"},
		Packages: []string{"/@github/copilot/"},
		Checked:  "1.0.102",
		Oldest:   "1.0.89",
		Offline:  offline,
		ParentEnv: []string{
			"COPILOT_CLI", "COPILOT_AGENT_SESSION_ID", "COPILOT_CLI_BINARY_VERSION", "COPILOT_CLI_RESOLVED_DIST_DIR", "COPILOT_LOADER_PID",
		},
		Read:            read,
		ShowsTurns:      true,
		NarrowGraphemes: true,
		Input:           input(),
		Launch:          launch,
		Optional:        []aca.Optional{{Flag: "--session-id"}},
		MCP:             &aca.MCP{Add: addServer, CallLimit: callLimit},
		Variables:       variables,
		Transcripts:     transcripts(),
	}
}
