package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func replyCommand() *cobra.Command {
	var turn int
	command := &cobra.Command{
		Use:     "reply NAME",
		Short:   "Print the reply of an agent's latest turn, and mark it seen",
		Example: "  agentd reply api > review.md",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("turn") && turn < 1 {
				return usageError("--turn counts from 1; agentd turns lists them")
			}
			reply, err := callDaemon[rpc.Reply](cmd, rpc.MethodAgentReply, rpc.TurnParams{Agent: args[0], Turn: turn})
			if err != nil {
				return err
			}
			if turn != 0 && reply.TurnNumber != turn {
				return errors.New("the daemon is older than --turn, and gave its latest reply instead; run agentd daemon restart")
			}
			shown := show(cmd, reply, func(display.Style) string { return replyText(reply.Text) })
			if shown == nil && turn == 0 && reply.Turn != rpc.TurnRunning {
				// The reply has been given, whether or not this can be stored.
				_, _ = callDaemon[rpc.Agent](cmd, rpc.MethodAgentMarkSeen, rpc.AgentParams{Agent: args[0]})
			}
			return errors.Join(failureOf(args[0], reply), shown)
		},
	}
	command.Flags().IntVar(&turn, "turn", 0, "the `number` of an earlier turn, as agentd turns lists it")
	return command
}

// failureOf keeps a script from taking the last words of a failed turn for an answer.
func failureOf(name string, reply rpc.Reply) error {
	switch {
	case reply.Turn != rpc.TurnError:
		return nil
	case reply.Failure == nil || reply.Failure.Text == "":
		return fmt.Errorf("the turn of %s failed", name)
	}
	return fmt.Errorf("the turn of %s failed: %s", name, reply.Failure.Text)
}

func replyText(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(display.Text(text), "\n") + "\n"
}
