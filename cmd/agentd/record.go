package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/internal/terminal/attach"
	"agentd/rpc"
)

func recordCommand() *cobra.Command {
	var force bool
	record := &cobra.Command{
		Use:   "record NAME FILE",
		Short: "Record an agent's terminal as an asciicast",
		Long: `Record an agent's terminal as an asciicast (version 2), until Ctrl+C or the agent's exit.

The file starts with the screen as it is, and holds all that is shown and all that is typed.
Only you can read it. 'agentd replay' shows what agentd makes of it.`,
		Example: "  agentd record api api.cast",
		Args:    argsOfUse,
		RunE:    func(cmd *cobra.Command, args []string) error { return recordTo(cmd, args[0], args[1], force) },
	}
	record.Flags().BoolVar(&force, "force", false, "replace FILE if it is not empty")
	return record
}

func recordTo(cmd *cobra.Command, nameOrID, path string, force bool) error {
	agent, conn, err := openTerminal(cmd, nameOrID)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	ctx, stop := untilSignal(cmd)
	defer stop()
	file, err := createPrivate(path, force)
	if err != nil {
		return err
	}
	remark(cmd, "Recording %s to %s. Ctrl+C ends it.", agent.Name, path)
	gaps, err := attach.Record(ctx, conn, file)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if gaps > 0 {
		remark(cmd, "The recording fell behind the agent, and has %s.", display.Count(gaps, "gap"))
	}
	if asJSON {
		return writeJSON(cmd.OutOrStdout(), map[string]any{"agent": agent.ID, "path": path, "gaps": gaps})
	}
	return nil
}

// createPrivate opens an empty file that only its owner can read, or else a pipe or device as it is.
func createPrivate(path string, force bool) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	switch info, statErr := file.Stat(); {
	case statErr != nil:
		err = statErr
	case !info.Mode().IsRegular():
	case info.Size() > 0 && !force:
		err = rpc.Errorf(rpc.CodeRefused, "exists", "%s exists; name another file, or replace it with --force", path)
	default:
		if err = file.Chmod(0o600); err == nil {
			err = file.Truncate(0)
		}
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
