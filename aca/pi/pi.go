// Package pi describes Pi.
package pi

import (
	"agentd/aca"
)

// New returns the description of Pi.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:     "pi",
		Name:     "Pi",
		Programs: []string{"pi"},
		Packages: []string{"/pi-coding-agent/"},
		Checked:  "1.10.0",
		Oldest:   "0.73.1",
		Offline:  offline,
		ParentEnv: []string{
			"PI_CODING_AGENT", "AI_AGENT", "PI_SESSION_ID", "PI_SESSION_FILE", "PI_PROVIDER", "PI_MODEL", "PI_REASONING_LEVEL",
		},
		Read:        read,
		ShowsTurns:  true,
		Input:       input(),
		Launch:      launch,
		Optional:    []aca.Optional{{Flag: "--session-id"}},
		MCP:         &aca.MCP{Add: addServer, CallLimit: callLimit},
		Variables:   variables,
		Transcripts: transcripts(),
	}
}
