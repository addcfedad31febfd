package main

import (
	"os"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func rmCommand() *cobra.Command {
	var params rpc.RemoveParams
	cmd := &cobra.Command{
		Use:     "rm NAME...",
		Short:   "Stop agents, cancel their queues and forget them",
		Long:    "Stop each agent if it runs, cancel its queue and forget it. The CLI's own transcript stays.",
		Example: "  agentd rm api docs\n  agentd rm api --worktree",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			if params.Worktree {
				params.Env = rpc.EnvFrom(os.Environ())
			}
			return actOnEach(cmd, args, func(name string) (rpc.Agent, error) {
				params.Agent = name
				return callDaemon[rpc.Agent](cmd, rpc.MethodAgentRemove, params)
			}, func(s display.Style, agent *rpc.Agent) string {
				if params.Worktree {
					return s.Removal(agent) + " with its worktree; the branch stays" + kept(agent)
				}
				return s.Removal(agent)
			})
		},
	}
	cmd.Flags().BoolVar(&params.Worktree, "worktree", false, "also remove its git worktree, unless that has uncommitted or unmerged work")
	cmd.Flags().BoolVar(&params.Force, "force", false, "remove the worktree despite such work, which is put into git first")
	return cmd
}

// kept tells where the work went that only the worktree had.
func kept(agent *rpc.Agent) string {
	if agent.Warning == "" {
		return ""
	}
	return ", and " + display.Line(agent.Warning)
}
