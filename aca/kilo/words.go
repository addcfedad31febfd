package kilo

import (
	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

const (
	bar = "┃"

	rejectButton = "Reject"

	planQuestion    = "Ready to implement?"
	newSessionLabel = "Start new session"
	refineLabel     = "Keep refining"

	networkLost = "Network disconnected"
	networkBack = "Network reconnected"
)

// eagerCommands run even behind a space, which keeps every other command from running.
var eagerCommands = []string{"/memory", "/mem", "/cost-alert", "/cost"}

var grants = rows.Grants{
	{Label: "Allow once", Grant: rpc.GrantOnce},
	// A skill's commands and a way out of the sandbox have no "always".
	{Label: "Allow", Grant: rpc.GrantOnce},
	// Kilo writes this one to its settings. Confirm is its second step.
	{Label: "Allow always", Grant: rpc.GrantAlways},
	{Label: "Confirm", Grant: rpc.GrantAlways},
	{Label: "Continue here", Grant: rpc.GrantOnce},
	{Label: newSessionLabel, Grant: rpc.GrantMode},
}
