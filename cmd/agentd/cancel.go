package main

import (
	"github.com/spf13/cobra"

	"agentd/rpc"
)

func cancelCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "cancel ID",
		Short: "Take a message out of the queue",
		Long:  "Take a message out of the queue. Its text is kept. Exits 5 if it has gone in already.",
		Example: `  id=$(agentd send api "now the docs" --json | jq -r .id)
  agentd cancel "$id"`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			message, err := callDaemon[rpc.Message](cmd, rpc.MethodMessageCancel, rpc.MessageParams{ID: args[0]})
			if err != nil {
				return err
			}
			return showMessage(cmd, message)
		},
	}
}
