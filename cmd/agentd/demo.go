package main

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentd/internal/demo"
)

func demoCommand() *cobra.Command {
	var fast bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "See what agentd does, with no account and no AI CLI",
		Long: `Runs a practice agent under a daemon of its own, in a temporary home, and shows
messages that go in or wait, a daemon restart and a question. It then reviews the
agent's work, undoes a turn and lands the rest. It leaves nothing behind.`,
		Example: "  agentd demo\n  agentd demo --fast",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON {
				return usageError("the demo is for reading and has no JSON form")
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			// A closed stdout then fails a write, and the clean-up still runs. The signal may also be a socket's.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			pace := 650 * time.Millisecond
			if fast || !term.IsTerminal(int(os.Stdout.Fd())) {
				pace = 0
			}
			return demo.Run(ctx, os.Stdout, pace)
		},
	}
	cmd.Flags().BoolVar(&fast, "fast", false, "leave out the pauses for reading")
	return cmd
}
