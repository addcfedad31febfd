package main

import (
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func traceCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "trace NAME",
		Short: "Show an agent's transcript and how it was found",
		Example: `  agentd trace api
  tail -f "$(agentd trace api --json | jq -r .path)"`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			trace, err := callDaemon[rpc.Trace](cmd, rpc.MethodAgentTrace, rpc.AgentParams{Agent: args[0]})
			if err != nil {
				return err
			}
			path := trace.Path
			if path == "" {
				path = "none yet"
			}
			return show(cmd, trace, func(s display.Style) string {
				return s.Fields([]display.Field{
					{Name: "transcript", Value: path}, {Name: "session", Value: trace.SessionID},
					{Name: "bound by", Value: trace.BoundBy}, {Name: "why", Value: trace.Why},
					{Name: "looked in", Value: strings.Join(trace.Roots, ", ")},
				})
			})
		},
	}
}
