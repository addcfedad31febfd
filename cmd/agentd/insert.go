package main

import (
	"github.com/spf13/cobra"

	"agentd/rpc"
)

func insertCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "insert NAME TEXT|-",
		Short: "Add text to the draft in an agent's input box",
		Long: `Add text to the draft in an agent's input box, without submitting it.
It is refused unless the input box has the keys. A TEXT of - reads stdin.`,
		Example: `  agentd insert api "@src/server.go "`,
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := textArgument(cmd, args[1])
			if err != nil {
				return err
			}
			return actOnAgent(cmd, rpc.MethodAgentInsert, rpc.InsertParams{Agent: args[0], Text: text})
		},
	}
}
