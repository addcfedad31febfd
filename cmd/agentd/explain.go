package main

import (
	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain NAME",
		Short:   "Show the evidence behind an agent's state",
		Example: "  agentd explain api",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			explanation, err := callDaemon[rpc.Explanation](cmd, rpc.MethodAgentExplain, rpc.AgentParams{Agent: args[0]})
			if err != nil {
				return err
			}
			if explanation.Evidence == nil {
				explanation.Evidence = []rpc.Evidence{}
			}
			return show(cmd, explanation, func(s display.Style) string {
				fields := []display.Field{{Name: "because", Value: explanation.Why}}
				for _, evidence := range explanation.Evidence {
					fields = append(fields, display.Field{Name: evidence.Source, Value: evidence.Says})
				}
				return s.Summary(&explanation.Agent) + "\n" + s.Fields(fields)
			})
		},
	}
}
