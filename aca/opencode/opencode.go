// Package opencode describes OpenCode.
package opencode

import (
	"agentd/aca"
	"agentd/internal/screen"
)

// New returns the description of OpenCode.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:     "opencode",
		Name:     "OpenCode",
		Programs: []string{"opencode"},
		Read:     func(*screen.Snapshot) aca.Reading { return aca.Reading{} },
	}
}
