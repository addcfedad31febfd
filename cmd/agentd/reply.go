package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/display"
	"agentd/rpc"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:     "reply NAME",
		Short:   "Print the reply of an agent's latest turn",
		Example: "  agentd reply api > review.md",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			reply, err := callDaemon[rpc.Reply](cmd, rpc.MethodAgentReply, rpc.AgentParams{Agent: args[0]})
			if err != nil {
				return err
			}
			shown := show(cmd, reply, func(display.Style) string { return replyText(reply.Text) })
			return errors.Join(failureOf(args[0], reply), shown)
		},
	})
}

// failureOf keeps a script from taking the last words of a failed turn for an answer.
func failureOf(name string, reply rpc.Reply) error {
	switch {
	case reply.Turn != rpc.TurnError:
		return nil
	case reply.Failure == nil || reply.Failure.Text == "":
		return fmt.Errorf("the latest turn of %s failed", name)
	}
	return fmt.Errorf("the latest turn of %s failed: %s", name, reply.Failure.Text)
}

func replyText(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(display.Text(text), "\n") + "\n"
}
