package main

import (
	"github.com/spf13/cobra"

	"agentd/rpc"
)

// calls runs a command that is one call for an agent, with no flags.
func calls(method string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return actOnAgent(cmd, method, rpc.AgentParams{Agent: args[0]})
	}
}

func interruptCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "interrupt NAME",
		Short:   "End an agent's turn",
		Long:    "End an agent's turn with the CLI's own keys. Queued messages pause until agentd continue.",
		Example: "  agentd interrupt api",
		Args:    argsOfUse,
		RunE:    calls(rpc.MethodAgentInterrupt),
	}
}

func continueCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "continue NAME",
		Short:   "Let a paused queue go on",
		Long:    "Let the messages go on that paused after an interrupt, a failed turn or an unconfirmed message,\nor that wait for a limit to reset.",
		Example: "  agentd continue api",
		Args:    argsOfUse,
		RunE:    calls(rpc.MethodAgentContinue),
	}
}

func renameCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "rename NAME NEW",
		Short:   "Give an agent another name",
		Example: "  agentd rename api billing",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			return actOnAgent(cmd, rpc.MethodAgentRename, rpc.RenameParams{Agent: args[0], Name: args[1]})
		},
	}
}
