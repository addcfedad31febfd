// Package cursor describes Cursor CLI.
package cursor

import (
	"agentd/aca"
	"agentd/internal/screen"
)

// New returns the description of Cursor CLI.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:     "cursor",
		Name:     "Cursor CLI",
		Programs: []string{"cursor-agent"},
		Read:     func(*screen.Snapshot) aca.Reading { return aca.Reading{} },
	}
}
