// Package gemini describes Gemini CLI.
package gemini

import (
	"agentd/aca"
)

const packageFolder = "/@google/gemini-cli/"

// New returns the description of Gemini CLI.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:            "gemini",
		Name:            "Gemini CLI",
		Programs:        []string{"gemini"},
		Packages:        []string{packageFolder},
		Checked:         "0.72.0",
		Oldest:          "0.47.0",
		Offline:         offline,
		ParentEnv:       []string{"GEMINI_CLI", "GEMINI_CLI_IN_SHELL", "GEMINI_CLI_NESTED_SESSION", "GEMINI_CLI_NO_RELAUNCH"},
		Read:            read,
		ShowsTurns:      true,
		NarrowGraphemes: true,
		Input:           input(),
		Launch:          launch,
		Optional:        []aca.Optional{{Flag: "--session-id", Names: []string{"session-id"}}},
		MCP:             &aca.MCP{Add: findServer, CallLimit: callLimit},
		Variables:       variables,
		Transcripts:     transcripts(),
	}
}
