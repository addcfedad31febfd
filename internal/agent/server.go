package agent

import (
	"time"

	"agentd/rpc"
)

const (
	// serverWithin is how long a ready CLI may take to connect agentd's MCP server. A policy may keep it from ever doing so.
	serverWithin = 10 * time.Second
	// toolsWithin is how long it then takes to put the tools into its requests.
	toolsWithin = 300 * time.Millisecond
)

// server follows a run whose CLI would take a prompt before it has agentd's tools.
type server struct {
	awaited bool
	// until is when messages stop waiting. It is zero until the CLI is ready or has connected.
	until time.Time
}

// ServerConnected says that the CLI has been given the list of agentd's tools.
type ServerConnected struct{}

func (ServerConnected) apply(a *Agent) {
	if soon := a.now.Add(toolsWithin); a.server.until.IsZero() || soon.Before(a.server.until) {
		a.server.until = soon
	}
}

func (a *Agent) trackServer() {
	if a.server.awaited && a.server.until.IsZero() && a.verdict.Ready {
		a.server.until = a.now.Add(serverWithin)
	}
}

func serverGate(a *Agent, _ *message) rpc.Hold {
	return holdIf(a.server.awaited && !a.passed(a.server.until), rpc.HoldStarting)
}
