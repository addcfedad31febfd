// Package pi describes Pi.
package pi

import (
	"agentd/aca"
	"agentd/internal/screen"
)

// New returns the description of Pi.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:     "pi",
		Name:     "Pi",
		Programs: []string{"pi"},
		Read:     func(*screen.Snapshot) aca.Reading { return aca.Reading{} },
	}
}
