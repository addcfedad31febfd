package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func undoCommand() *cobra.Command {
	var params rpc.UndoParams
	cmd := &cobra.Command{
		Use:   "undo NAME [PATH...]",
		Short: "Take a turn's changes out of the files",
		Long: `Take a turn's changes out of the files as they are now, and keep later edits. It changes all
files or none, and records them first, so agentd redo takes it back. It does not rewind the
conversation or remove commits. It exits 5 on a conflict, or while a turn runs in that work tree.`,
		Example: `  agentd undo api --dry-run
  agentd undo api --tell
  agentd undo api --turn 3 -- src/pay.go`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("turn") && params.Turn < 1 {
				return usageError("turns count from 1; agentd turns %s lists them", args[0])
			}
			params.Agent = args[0]
			if params.Paths, err = pathsInWorkTree(cmd, args[0], args[1:]); err != nil {
				return err
			}
			return runUndo(cmd, args[0], rpc.MethodAgentUndo, params)
		},
	}
	cmd.Flags().IntVar(&params.Turn, "turn", 0, "undo turn `N`, not the latest that changed files and is not undone")
	cmd.Flags().BoolVar(&params.Force, "force", false, "undo a turn that is approximate or shared; a conflict still refuses")
	addUndoFlags(cmd, &params.DryRun, &params.Tell)
	return cmd
}

func redoCommand() *cobra.Command {
	var params rpc.RedoParams
	cmd := &cobra.Command{
		Use:     "redo NAME",
		Short:   "Take back the latest undo",
		Long:    "Put back what the latest undo took out of the files, and keep later edits. It changes all files or none.",
		Example: "  agentd undo api\n  agentd redo api",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			params.Agent = args[0]
			return runUndo(cmd, args[0], rpc.MethodAgentRedo, params)
		},
	}
	addUndoFlags(cmd, &params.DryRun, &params.Tell)
	return cmd
}

func addUndoFlags(cmd *cobra.Command, dryRun, tell *bool) {
	cmd.Flags().BoolVar(dryRun, "dry-run", false, "only show what would change")
	cmd.Flags().BoolVar(tell, "tell", false, "also queue a message that tells the agent")
}

func runUndo(cmd *cobra.Command, name, method string, params any) error {
	result, err := callDaemon[rpc.Undo](cmd, method, params)
	if errors.Is(err, rpc.ErrClosed) {
		return fmt.Errorf("the daemon ended during the %s; run the same command again, which finishes it or rolls it back, and says which", cmd.Name())
	}
	if err != nil {
		return err
	}
	redo := method == rpc.MethodAgentRedo
	if err := show(cmd, result, func(s display.Style) string { return s.Undo(&result, redo) }); err != nil || asJSON {
		return err
	}
	if tell, _ := cmd.Flags().GetBool("tell"); !tell && !redo && !result.DryRun && len(result.Files) > 0 {
		remark(cmd, "%s still believes in its edits. Tell it with agentd send, or next time with --tell. agentd redo %s puts them back.", name, name)
	}
	return nil
}
