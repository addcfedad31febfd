package main

import (
	"os"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func pruneCommand() *cobra.Command {
	var params rpc.PruneParams
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove exited agents, and their worktrees, whose work has been merged",
		Long: `Remove the agents that have exited in a worktree whose work has been merged, with that worktree.
A squashed or rebased merge counts. Branches stay, and so does all that has uncommitted work.`,
		Example: "  agentd prune --dry-run\n  agentd prune",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			params.Env = rpc.EnvFrom(os.Environ())
			result, err := callDaemon[rpc.PruneResult](cmd, rpc.MethodAgentPrune, params)
			if err != nil {
				return err
			}
			return show(cmd, result, func(s display.Style) string {
				if len(result.Removed)+len(result.Kept) == 0 {
					remark(cmd, "No agent has exited in a worktree.")
				}
				return s.Pruning(&result, params.DryRun)
			})
		},
	}
	cmd.Flags().BoolVar(&params.DryRun, "dry-run", false, "remove nothing, and say what would go")
	cmd.Flags().StringVar(&params.Host, "host", "", "the `host` from config.toml whose agents to prune")
	return cmd
}
