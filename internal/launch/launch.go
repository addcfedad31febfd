// Package launch works out how an agent is started or resumed: its kind, program, arguments,
// environment and directory. The result is a Run, from which the daemon spawns a holder.
package launch

import (
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/config"
	"agentd/rpc"
)

// Launcher works out runs under one config.
type Launcher struct {
	Config *config.Config
	CLIs   aca.Set
	// Binary is the agentd program, which the CLIs' hooks run.
	Binary string
	// State is agentd's state folder.
	State string
	// ServerEnv leads agentd's MCP server to the daemon. Some CLIs give a server next to no environment.
	ServerEnv rpc.Env
	// Files names the files of an agent's holder.
	Files func(agentID string) holder.Files
	Now   func() time.Time
}

// cli returns the CLI of a kind. A kind whose profile has been deleted counts as generic.
func (l Launcher) cli(kind string) *aca.CLI {
	if cli := l.CLIs.ByKind(kind); cli != nil {
		return cli
	}
	return l.CLIs.ByKind(aca.Generic)
}
