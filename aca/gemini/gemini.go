// Package gemini describes Gemini CLI.
package gemini

import (
	"agentd/aca"
	"agentd/internal/screen"
)

// New returns the description of Gemini CLI.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:     "gemini",
		Name:     "Gemini CLI",
		Programs: []string{"gemini"},
		Read:     func(*screen.Snapshot) aca.Reading { return aca.Reading{} },
	}
}
