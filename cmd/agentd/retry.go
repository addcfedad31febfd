package main

import (
	"github.com/spf13/cobra"

	"agentd/rpc"
)

func init() {
	cmd := &cobra.Command{
		Use:   "retry ID",
		Short: "Queue a failed, cancelled or unconfirmed message again",
		Long: `Queue the text of a failed, cancelled or unconfirmed message again, as a new message.
An unconfirmed one may have gone in, so look first.`,
		Example: `  agentd messages api
  agentd retry ID`,
		Args: argsOfUse,
	}
	when := addWhenFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		message, err := callDaemon[rpc.Message](cmd, rpc.MethodMessageRetry, rpc.MessageEditParams{ID: args[0], When: rpc.When(when.word)})
		if err != nil {
			return err
		}
		return showMessage(cmd, message)
	}
	root.AddCommand(cmd)
}
