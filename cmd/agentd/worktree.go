package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func addWorktreeFlags(cmd *cobra.Command, params *rpc.StartParams) {
	params.Worktree = &rpc.Worktree{}
	flags := cmd.Flags()
	flags.StringVar(&params.Worktree.Branch, "worktree", "", "run in the git worktree of this `branch`, and make both if need be")
	flags.StringVar(&params.Worktree.Base, "base", "", "the `ref` at which a new branch starts (default: that of .agentd.toml, or HEAD)")
	flags.StringArrayVar(&params.Worktree.Setup, "setup", nil, "a shell `command` to run in the worktree first; may be repeated (default: those of .agentd.toml)")
}

// requestStart calls agent/start, and shows a set-up's output on stderr.
func requestStart(cmd *cobra.Command, params rpc.StartParams) (agent rpc.Agent, err error) {
	if flags := cmd.Flags(); !flags.Changed("worktree") {
		if flags.Changed("base") || flags.Changed("setup") {
			return agent, usageError("--base and --setup need --worktree BRANCH")
		}
		params.Worktree = nil
	}
	conn, err := connectHearing(cmd, func(_ context.Context, req *rpc.Request) (any, error) {
		var output rpc.SetupOutput
		if req.Method == rpc.MethodAgentSetupOutput && req.Decode(&output) == nil {
			printOutput(cmd, output.Text)
		}
		return nil, nil
	})
	if err != nil {
		return agent, err
	}
	defer func() { _ = conn.Close() }()
	project := rpc.ProjectParams{Cwd: params.Cwd, Host: params.Host}
	if host, _, remote := strings.Cut(params.Name, "/"); remote && params.Host == "" {
		project.Host = host
	}
	err = onceTrusted(cmd, project, func() error { return conn.Call(cmd.Context(), rpc.MethodAgentStart, params, &agent) })
	return agent, err
}

// printOutput shows a piece of a command's output on stderr. A progress bar's carriage returns become lines.
func printOutput(cmd *cobra.Command, text string) {
	cmd.PrintErr(display.Text(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)))
}
