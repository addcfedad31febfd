package main

import (
	"io"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/internal/client/pager"
	"agentd/rpc"
)

func diffCommand() *cobra.Command {
	var params rpc.DiffParams
	var stat, noPager bool
	command := &cobra.Command{
		Use:   "diff NAME [PATH...]",
		Short: "Show what an agent has changed",
		Long: `Show what an agent's turns have changed since you last reviewed it, whether by an edit tool or
by a shell command. Your own edits between its turns are left out. It works during a turn, too.

On a terminal it uses git's pager and colours. In a pipe it is a patch that git apply takes.`,
		Example: "  agentd diff api\n  agentd diff api --turn 2 -- src\n  agentd diff api --branch --stat\n  agentd diff api --all | git apply",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("turn") && params.Turn < 1 {
				return usageError("--turn counts from 1; agentd turns lists them")
			}
			params.Agent, params.Patch, params.Branch = args[0], !stat && !asJSON, params.Branch || params.Base != ""
			var err error
			if params.Paths, err = pathsInWorkTree(cmd, args[0], args[1:]); err != nil {
				return err
			}
			diff, err := callDaemon[rpc.Diff](cmd, rpc.MethodAgentDiff, params)
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), diff)
			}
			return showDiff(cmd, params, diff, noPager)
		},
	}
	flags := command.Flags()
	flags.IntVar(&params.Turn, "turn", 0, "only the turn with this `number`, as agentd turns lists it")
	flags.BoolVar(&params.All, "all", false, "all its turns, reviewed or not")
	flags.BoolVar(&params.Branch, "branch", false, "all that the work tree has changed since the branch's base, whoever changed it")
	flags.StringVar(&params.Base, "base", "", "the `branch` or commit for --branch (default: the one that it would land on, or main)")
	flags.BoolVar(&stat, "stat", false, "list the files, with the numbers of lines added and removed")
	flags.BoolVar(&noPager, "no-pager", false, "do not use a pager")
	command.MarkFlagsMutuallyExclusive("turn", "all", "branch")
	command.MarkFlagsMutuallyExclusive("turn", "all", "base")
	return command
}

func showDiff(cmd *cobra.Command, params rpc.DiffParams, diff rpc.Diff, noPager bool) error {
	defer func() {
		for _, note := range diff.Notes {
			remark(cmd, "agentd: %s", note)
		}
	}()
	out := cmd.OutOrStdout()
	if len(diff.Files) == 0 {
		if params.Turn == 0 && !params.All && !params.Branch && params.Paths == nil {
			remark(cmd, "%s has nothing to review. --all shows the turns that you have reviewed too.", params.Agent)
		} else {
			remark(cmd, "No changes.")
		}
		return nil
	}
	var patch []byte
	if diff.Patch != nil {
		var err error
		if patch, err = diff.Patch.Bytes(); err != nil {
			return err
		}
	}
	terminal, style := pager.For(out), display.StyleOf(out)
	text := string(patch)
	switch {
	case diff.Patch == nil:
		text = style.Stat(diff)
	case terminal != nil:
		text = display.Patch(text, terminal.Colors(cmd.Context()))
	}
	if terminal == nil || noPager {
		_, err := io.WriteString(out, text)
		return err
	}
	return terminal.Page(cmd.Context(), text)
}
