package main

import (
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func messagesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "messages NAME",
		Short: "List an agent's queue and the messages before it",
		Long:  "List an agent's messages, oldest first. With --json each has its whole text.",
		Example: `  agentd messages api
  agentd messages api --json | jq -r '.[] | select(.status == "failed") | .text'`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			messages, err := listMessages(cmd, args[0])
			if err != nil {
				return err
			}
			return showList(cmd, messages, args[0]+" has no messages.", func(s display.Style) string { return s.Messages(messages, time.Now()) })
		},
	}
}

func listMessages(cmd *cobra.Command, name string) ([]rpc.Message, error) {
	conn, err := connect(cmd)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	var list rpc.MessageList
	if err := conn.Call(cmd.Context(), rpc.MethodMessageList, rpc.MessageListParams{Agent: name}, &list); err != nil {
		return nil, err
	}
	for i, message := range list.Messages {
		if asJSON && message.Truncated {
			var whole rpc.Message
			if err := conn.Call(cmd.Context(), rpc.MethodMessageGet, rpc.MessageParams{ID: message.ID}, &whole); err != nil {
				return nil, err
			}
			list.Messages[i].Text, list.Messages[i].Truncated = whole.Text, false
		}
	}
	return list.Messages, nil
}
