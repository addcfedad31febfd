package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentd/rpc"
)

func runCommand() *cobra.Command {
	var params rpc.StartParams
	cmd := &cobra.Command{
		Use:   "run [flags] [--] CMD...",
		Short: "Start an agent and attach to it",
		Long: `Start an agent as start does, and attach this terminal to it.
The agent goes on after you detach or close the terminal.`,
		Example: `  agentd run claude
  agentd run --name api codex --search`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if needTerminal() != nil {
				return usageError("run needs a terminal; in a script, use agentd start")
			}
			if cols, rows, err := term.GetSize(int(os.Stdin.Fd())); err == nil {
				params.Cols, params.Rows = min(cols, rpc.MaxCols), min(rows, rpc.MaxRows)
			}
			agent, err := startAgent(cmd, params, args)
			if err != nil {
				return err
			}
			return attachTo(cmd, agent.Name)
		},
	}
	addStartFlags(cmd, &params)
	return cmd
}
