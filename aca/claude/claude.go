// Package claude describes Claude Code.
package claude

import (
	"agentd/aca"
	"agentd/internal/screen"
)

// New returns the description of Claude Code.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:        "claude",
		Name:        "Claude Code",
		Programs:    []string{"claude"},
		Transcripts: transcripts(),
		Read:        func(*screen.Snapshot) aca.Reading { return aca.Reading{} },
	}
}
