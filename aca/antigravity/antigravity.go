// Package antigravity describes Antigravity.
package antigravity

import (
	"agentd/aca"
	"agentd/internal/screen"
)

// New returns the description of Antigravity.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:     "antigravity",
		Name:     "Antigravity",
		Programs: []string{"agy"},
		Read:     func(*screen.Snapshot) aca.Reading { return aca.Reading{} },
	}
}
