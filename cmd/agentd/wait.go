package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/internal/system/home"
)

func waitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wait NAME...",
		Short: "Block until agents are ready, idle, working, waiting or exited",
		Long: `Block until each agent has been in a state. ready and idle also need every unpaused message
to have had its turn, so a send and then a wait is safe.
Exits 3 on a timeout, and 5 if an agent exits first; with --any, only if all do.`,
		Example: `  agentd send api "run the tests" && agentd wait api --for idle
  agentd wait api --for waiting --timeout 2m
  agentd wait api docs --any`,
		Args: argsOfUse,
	}
	state := addWordFlag(cmd, "for", "ready (the default), idle, working, waiting or exited", "ready", "idle", "working", "waiting", "exited")
	var timeout durationFlag
	cmd.Flags().Var(&timeout, "timeout", "give up after this long, such as 90, 90s or 2m (default: never)")
	first := cmd.Flags().Bool("any", false, "return the first of the agents that is in the state")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := home.Find()
		if err != nil {
			return err
		}
		await := client.AwaitAll
		if *first {
			await = client.AwaitAny
		}
		agents, err := await(cmd.Context(), paths, args, cmp.Or(state.word, "ready"), timeout.deadline())
		if err != nil {
			return err
		}
		return showEach(cmd, agents, len(args) > 1 && !*first, display.Style.Summary)
	}
	return cmd
}
