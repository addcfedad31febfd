package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func handoffCommand() *cobra.Command {
	var params rpc.HandoffParams
	cmd := &cobra.Command{
		Use:   "handoff NAME --to KIND",
		Short: "Give an agent's work to another CLI",
		Long: `Start another CLI in the agent's folder, with this environment, and stop the agent. The new
one gets a brief of the work so far, then the queue, the review's comments and what is to
review. The brief is made from the transcript and from git, so no model is asked.`,
		Example: `  agentd handoff api --to codex
  agentd handoff api --to pi --name api2 --text "leave the tests for later"`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if params.To == "" {
				return usageError("missing --to; name the CLI that takes over, as in: agentd handoff %s --to codex", args[0])
			}
			if params.Text, err = textArgument(cmd, params.Text); err != nil {
				return err
			}
			params.Agent, params.Env = args[0], rpc.EnvFrom(os.Environ())
			next, err := callDaemon[rpc.Agent](cmd, rpc.MethodAgentHandoff, params)
			if err != nil {
				return err
			}
			if next.Warning != "" {
				remark(cmd, "agentd: %s", next.Warning)
			}
			return show(cmd, next, func(s display.Style) string {
				about := fmt.Sprintf("has taken over from %s in %s (%s)", args[0], display.Path(next.Cwd), next.Kind)
				if next.Activity == rpc.ActivityWaiting {
					about += ", and asks something; see agentd answer " + next.Name
				}
				return s.Paint(display.Bold, display.Line(next.Name)) + "  " + display.Line(about) + "\n"
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&params.To, "to", "", "the `kind` of CLI, or a profile from config.toml")
	flags.StringVar(&params.Name, "name", "", "the new agent's `name` (default: NAME-KIND)")
	flags.StringVar(&params.Text, "text", "", "your own `words`, to end the brief with, or - for stdin")
	flags.BoolVar(&params.Force, "force", false, "hand over a session that is open in another terminal, and may go on there")
	return cmd
}
