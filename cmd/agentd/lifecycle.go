package main

import (
	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// These commands are one call for an agent, with no flags.
func init() {
	calls := func(method string) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			return actOnAgent(cmd, method, rpc.AgentParams{Agent: args[0]})
		}
	}
	root.AddCommand(&cobra.Command{
		Use:     "interrupt NAME",
		Short:   "End an agent's turn",
		Long:    "End an agent's turn with the CLI's own keys. Queued messages pause until agentd continue.",
		Example: "  agentd interrupt api",
		Args:    argsOfUse,
		RunE:    calls(rpc.MethodAgentInterrupt),
	}, &cobra.Command{
		Use:     "continue NAME",
		Short:   "Let a paused queue go on",
		Long:    "Let the messages go on that paused after an interrupt, a failed turn or an unconfirmed message.",
		Example: "  agentd continue api",
		Args:    argsOfUse,
		RunE:    calls(rpc.MethodAgentContinue),
	}, &cobra.Command{
		Use:     "stop NAME...",
		Short:   "End agents, but keep them for resume",
		Long:    "End each agent and the processes that it started, politely first. Its queue is kept for agentd resume.",
		Example: "  agentd stop api docs",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			return actOnEach(cmd, args, func(name string) (rpc.Agent, error) {
				return callDaemon[rpc.Agent](cmd, rpc.MethodAgentStop, rpc.AgentParams{Agent: name})
			}, display.Style.Summary)
		},
	}, &cobra.Command{
		Use:     "rename NAME NEW",
		Short:   "Give an agent another name",
		Example: "  agentd rename api billing",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			return actOnAgent(cmd, rpc.MethodAgentRename, rpc.RenameParams{Agent: args[0], Name: args[1]})
		},
	})
}
