// Package generic describes Any program.
package generic

import (
	"agentd/aca"
	"agentd/internal/screen"
)

// New returns the description of Any program.
func New() *aca.CLI {
	return &aca.CLI{
		Kind: "generic",
		Name: "Any program",

		Read: func(*screen.Snapshot) aca.Reading { return aca.Reading{} },
	}
}
