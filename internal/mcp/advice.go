package mcp

import (
	"strings"

	"agentd/rpc"
)

// forModel words an error. Where the daemon advises a command, a model is told what it can do itself.
func forModel(err error) string {
	var advice string
	switch rpc.AsError(err).Reason {
	case "noAgent":
		advice = "list_agents shows them"
	case "nameTaken":
		advice = "choose another, or use send_message for that agent"
	case "exited":
		advice = "start another agent, or ask the person to resume it"
	case "notManaged":
		advice = "it takes no messages, but read_log works"
	case "noMessage":
		advice = "give the agent's name in place of a handle"
	default:
		return err.Error()
	}
	cause, _, _ := strings.Cut(err.Error(), "; ")
	return cause + "; " + advice
}
