package main

import (
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/display"
	"agentd/rpc"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:     "reply NAME",
		Short:   "Print an agent's latest reply",
		Example: "  agentd reply api > review.md",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			reply, err := callDaemon[rpc.Reply](cmd, rpc.MethodAgentReply, rpc.AgentParams{Agent: args[0]})
			if err != nil {
				return err
			}
			if reply.Text == "" && !asJSON {
				remark(cmd, "%s has no reply to show.", args[0])
			}
			return show(cmd, reply, func(display.Style) string { return replyText(reply.Text) })
		},
	})
}

func replyText(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(display.Text(text), "\n") + "\n"
}
