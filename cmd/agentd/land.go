package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func landCommand() *cobra.Command {
	var params rpc.LandParams
	cmd := &cobra.Command{
		Use:   "land NAME",
		Short: "Bring the work in an agent's worktree onto a branch",
		Long: `Commit what is left in an agent's worktree, rebase its branch, run the check, fast-forward
the target, and remove the agent and its worktree. Nothing is pushed.
Exits 5 on a conflict and 1 on a failed check, with the target untouched.
An agent that was started without --worktree has nothing to land.`,
		Example: `  agentd land api --check 'go test ./...'
  agentd land api --squash --message "Add GET /health" --fix
  agentd land api --dry-run`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if params.Message, err = textArgument(cmd, params.Message); err != nil {
				return err
			}
			params.Agent, params.Env = args[0], rpc.EnvFrom(os.Environ())
			params.NoCheck = params.NoCheck || cmd.Flags().Changed("check") && params.Check == ""
			var landing rpc.Landing
			err = onceTrusted(cmd, rpc.ProjectParams{Agent: params.Agent}, func() (err error) {
				landing, err = requestLanding(cmd, params)
				return err
			})
			if err != nil {
				return err
			}
			if landing.Warning != "" {
				remark(cmd, "agentd: %s", landing.Warning)
			}
			return show(cmd, landing, func(s display.Style) string { return s.Landing(&landing) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&params.Into, "into", "", "the `branch` to land on (default: the one that the worktree started from)")
	flags.BoolVar(&params.Squash, "squash", false, "make one commit of all the work")
	flags.StringVarP(&params.Message, "message", "m", "", "the `text` of the commit that the landing makes, or - for stdin")
	flags.StringVar(&params.Check, "check", "", "a shell `command` that must pass first (default: that of .agentd.toml)")
	flags.BoolVar(&params.NoCheck, "no-check", false, "do not run the check of .agentd.toml")
	flags.BoolVar(&params.Keep, "keep", false, "leave the agent and its worktree")
	flags.BoolVar(&params.Fix, "fix", false, "give a conflict or a failed check to the agent and try again, three times at most")
	flags.BoolVar(&params.DryRun, "dry-run", false, "change nothing, and say what would be done")
	return cmd
}

// requestLanding calls agent/land, and shows its steps and the check's output on stderr.
func requestLanding(cmd *cobra.Command, params rpc.LandParams) (landing rpc.Landing, err error) {
	conn, err := connectHearing(cmd, func(_ context.Context, req *rpc.Request) (any, error) {
		var progress rpc.LandProgress
		if req.Method == rpc.MethodAgentLandProgress && req.Decode(&progress) == nil {
			if printOutput(cmd, progress.Output); progress.Text != "" {
				remark(cmd, "%s", progress.Text)
			}
		}
		return nil, nil
	})
	if err != nil {
		return landing, err
	}
	defer func() { _ = conn.Close() }()
	switch err = conn.Call(cmd.Context(), rpc.MethodAgentLand, params, &landing); {
	case errors.Is(err, rpc.ErrClosed):
		err = fmt.Errorf("the daemon went away during the landing; agentd land %s finishes it or rolls it back", params.Agent)
	case err != nil && rpc.AsError(err).Reason == "checkFailed":
		// The output between the first line and the last has just been shown.
		lines := strings.Split(err.Error(), "\n")
		err = errors.New(strings.TrimSuffix(lines[0], ":") + "\n" + lines[len(lines)-1])
	}
	return landing, err
}
