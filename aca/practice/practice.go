// Package practice describes Practice agent.
package practice

import (
	"agentd/aca"
	"agentd/internal/screen"
)

// New returns the description of Practice agent.
func New() *aca.CLI {
	return &aca.CLI{
		Kind: "practice",
		Name: "Practice agent",

		Read: func(*screen.Snapshot) aca.Reading { return aca.Reading{} },
	}
}
