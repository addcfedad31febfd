package main

import (
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func turnsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "turns NAME",
		Short:   "List an agent's turns, with their prompts and replies",
		Example: "  agentd turns api\n  agentd reply api --turn 2",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			list, err := callDaemon[rpc.TurnList](cmd, rpc.MethodAgentTurns, rpc.AgentParams{Agent: args[0]})
			if err != nil {
				return err
			}
			return showList(cmd, list.Turns, args[0]+" has had no turn yet.", func(style display.Style) string { return style.Turns(list.Turns, time.Now()) })
		},
	}
}
