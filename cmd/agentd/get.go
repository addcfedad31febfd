package main

import (
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func getCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "get NAME",
		Short: "Show one agent in full",
		Example: `  agentd get api
  agentd get api --json | jq .context`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			agent, err := callDaemon[rpc.Agent](cmd, rpc.MethodAgentGet, rpc.AgentParams{Agent: args[0]})
			if err != nil {
				return err
			}
			return show(cmd, agent, func(s display.Style) string { return s.Agent(&agent, time.Now()) })
		},
	}
}
