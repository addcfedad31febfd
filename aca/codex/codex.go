// Package codex describes Codex.
package codex

import (
	"agentd/aca"
	"agentd/internal/screen"
)

// New returns the description of Codex.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:        "codex",
		Name:        "Codex",
		Programs:    []string{"codex"},
		Read:        func(*screen.Snapshot) aca.Reading { return aca.Reading{} },
		Transcripts: transcripts(),
	}
}
