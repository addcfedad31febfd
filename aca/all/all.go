// Package all lists the CLIs that are built in.
package all

import (
	"agentd/aca"
	"agentd/aca/antigravity"
	"agentd/aca/claude"
	"agentd/aca/codex"
	"agentd/aca/cursor"
	"agentd/aca/gemini"
	"agentd/aca/generic"
	"agentd/aca/opencode"
	"agentd/aca/pi"
	"agentd/aca/practice"
	"agentd/internal/config"
)

// CLIs returns the built-in CLIs, then those that the config defines.
func CLIs(cfg *config.Config) aca.Set {
	return aca.Set{
		claude.New(),
		codex.New(),
		pi.New(),
		gemini.New(),
		opencode.New(),
		cursor.New(),
		antigravity.New(),
		practice.New(),
		generic.New(),
	}
}
