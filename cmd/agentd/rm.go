package main

import (
	"os"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func init() {
	var params rpc.RemoveParams
	cmd := &cobra.Command{
		Use:     "rm NAME",
		Short:   "Stop an agent, cancel its queue and forget it",
		Long:    "Stop an agent if it runs, cancel its queue and forget it. The CLI's own transcript stays.",
		Example: "  agentd rm api\n  agentd rm api --worktree",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			if params.Agent = args[0]; params.Worktree {
				params.Env = rpc.EnvFrom(os.Environ())
			}
			agent, err := callDaemon[rpc.Agent](cmd, rpc.MethodAgentRemove, params)
			if err != nil {
				return err
			}
			return show(cmd, agent, func(s display.Style) string {
				if params.Worktree {
					return s.Removal(&agent) + " with its worktree; the branch stays" + kept(&agent) + "\n"
				}
				return s.Removal(&agent) + "\n"
			})
		},
	}
	cmd.Flags().BoolVar(&params.Worktree, "worktree", false, "also remove its git worktree, unless that has uncommitted or unmerged work")
	cmd.Flags().BoolVar(&params.Force, "force", false, "remove the worktree despite such work, which is put into git first")
	root.AddCommand(cmd)
}

// kept tells where the work went that only the worktree had.
func kept(agent *rpc.Agent) string {
	if agent.Warning == "" {
		return ""
	}
	return ", and " + display.Line(agent.Warning)
}
