package main

import (
	"github.com/spf13/cobra"

	"agentd/internal/display"
	"agentd/rpc"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:     "rm NAME",
		Short:   "Stop an agent, cancel its queue and forget it",
		Long:    "Stop an agent if it runs, cancel its queue and forget it. The CLI's own transcript stays.",
		Example: "  agentd rm api",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			agent, err := callDaemon[rpc.Agent](cmd, rpc.MethodAgentRemove, rpc.RemoveParams{Agent: args[0]})
			if err != nil {
				return err
			}
			return show(cmd, agent, func(s display.Style) string { return s.Removal(&agent) + "\n" })
		},
	})
}
