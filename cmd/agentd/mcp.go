package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentd/internal/mcp"
	"agentd/internal/system/home"
)

func mcpCommand() *cobra.Command {
	var wait durationFlag
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Be an MCP server, through which an agent asks other agents",
		Long: `Speak MCP on stdin and stdout. An AI CLI runs this, and can then start, message and read
the agents of its project. It cannot answer their questions.
agentd start --delegate adds it to one agent, with no change to the CLI's settings.`,
		Example: "  agentd start --delegate claude\n  claude mcp add agentd -- agentd mcp    # for a CLI outside agentd",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := home.Find()
			if err != nil {
				return err
			}
			if !wait.given {
				wait.Duration = mcp.DefaultWait
			} else if wait.Duration < time.Second {
				return usageError("--wait must be at least 1s")
			}
			if term.IsTerminal(int(os.Stdin.Fd())) {
				remark(cmd, "agentd: this waits for an MCP client on stdin; see agentd mcp --help, and press Ctrl+D to leave")
			}
			return mcp.Serve(cmd.Context(), paths, wait.Duration, os.Stdin, os.Stdout)
		},
	}
	cmd.Flags().Var(&wait, "wait", "how long a call waits for a reply before it returns a handle; keep it under the CLI's limit (default: 50s)")
	return cmd
}
