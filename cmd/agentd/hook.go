package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"agentd/aca/all"
	"agentd/holder"
	"agentd/internal/config"
	"agentd/internal/launch"
	"agentd/rpc"
)

func hookCommand() *cobra.Command {
	var kind, then, socket string
	var windows launch.ContextWindows
	command := &cobra.Command{
		Use:    "hook --kind KIND [--then COMMAND]",
		Short:  "Pass a CLI's status to its holder (run by the CLI)",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			input, _ := io.ReadAll(io.LimitReader(os.Stdin, rpc.MaxFrameBytes))
			tellHolder(cmd.Context(), socket, kind, windows, input)
			if then == "" {
				return nil
			}
			theirs := exec.Command("sh", "-c", then)
			theirs.Stdin, theirs.Stdout, theirs.Stderr = bytes.NewReader(input), os.Stdout, os.Stderr
			if err := theirs.Run(); theirs.ProcessState == nil {
				return err
			}
			os.Exit(theirs.ProcessState.ExitCode())
			return nil
		},
	}
	command.Flags().StringVar(&kind, "kind", "", "the CLI that runs this")
	command.Flags().StringVar(&then, "then", "", "the user's own command, which gets the same input")
	command.Flags().StringVar(&socket, "socket", os.Getenv(holder.EnvHolder), "the holder's control socket")
	command.Flags().StringVar(&windows.File, "windows", "", "the file that keeps the size of each model's context")
	command.Flags().StringVar(&windows.Build, "build", "", "the build of the CLI that those sizes are for")
	return command
}

// tellHolder says nothing when it fails: a CLI would show the complaint as its status line.
func tellHolder(ctx context.Context, socket, kind string, windows launch.ContextWindows, input []byte) {
	cli := all.CLIs(config.Default()).ByKind(kind)
	if socket == "" || cli == nil || cli.ReadStatus == nil {
		return
	}
	if status, err := cli.ReadStatus(input); err == nil {
		windows.Complete(&status)
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = holder.TellStatus(ctx, socket, kind, status)
	}
}
