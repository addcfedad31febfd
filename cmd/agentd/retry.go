package main

import (
	"github.com/spf13/cobra"

	"agentd/rpc"
)

func retryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retry NAME|ID",
		Short: "Queue a message again that failed, or whose turn did",
		Long: `Queue a text again, as a new message: an agent's latest prompt if that failed, or by its id any
message that is failed, cancelled or unconfirmed, or whose turn failed. An unconfirmed one may
have gone in, so look first.`,
		Example: `  agentd retry api
  agentd messages api
  agentd retry ID`,
		Args: argsOfUse, ValidArgsFunction: completeAgentName,
	}
	when := addWhenFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		message, err := callDaemon[rpc.Message](cmd, rpc.MethodMessageRetry, rpc.MessageEditParams{ID: args[0], When: rpc.When(when.word)})
		if err != nil {
			return err
		}
		return showMessage(cmd, message)
	}
	return cmd
}
