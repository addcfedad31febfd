package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"agentd/internal/client"
	"agentd/internal/system/home"
	"agentd/rpc"
)

func init() {
	cmd := &cobra.Command{
		Use:   "wait NAME",
		Short: "Block until an agent is ready, idle, working, waiting or exited",
		Long: `Block until an agent is in a state. ready and idle also need every unpaused message
to have had its turn, so a send and then a wait is safe.
Exits 3 on a timeout, and 5 if the agent exits first.`,
		Example: `  agentd send api "run the tests" && agentd wait api --for idle
  agentd wait api --for waiting --timeout 2m`,
		Args: argsOfUse,
	}
	state := addWordFlag(cmd, "for", "ready (the default), idle, working, waiting or exited", "ready", "idle", "working", "waiting", "exited")
	var timeout durationFlag
	cmd.Flags().Var(&timeout, "timeout", "give up after this long, such as 90, 90s or 2m (default: never)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := home.Find()
		if err != nil {
			return err
		}
		params := rpc.WaitParams{Agent: args[0], For: cmp.Or(state.word, "ready")}
		agent, err := client.AwaitAgent(cmd.Context(), paths, params, timeout.deadline())
		if err != nil {
			return err
		}
		return showAgent(cmd, agent)
	}
	root.AddCommand(cmd)
}
