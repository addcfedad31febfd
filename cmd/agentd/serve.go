package main

import (
	"context"
	"io"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"agentd/aca/all"
	"agentd/internal/client"
	"agentd/internal/daemon"
	"agentd/internal/system/garbage"
	"agentd/internal/system/home"
	"agentd/rpc"
)

func serveCommand() *cobra.Command {
	var stdio, replace bool
	command := &cobra.Command{
		Use:     "serve",
		Short:   "Run the daemon in the foreground, or with --stdio forward to it",
		Example: "  agentd serve --stdio    # what an editor runs",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := home.Find()
			if err != nil {
				return err
			}
			if stdio {
				return forward(paths)
			}
			if replace {
				way, err := client.MakeWay(cmd.Context(), paths)
				if err != nil {
					return err
				}
				defer func() { _ = way.Close() }()
			}
			return serve(cmd.Context(), paths)
		},
	}
	command.Flags().BoolVar(&stdio, "stdio", false, "speak the protocol on stdin and stdout, starting the daemon if need be")
	command.Flags().BoolVar(&replace, "replace", false, "take over from a daemon that already runs, as a service must")
	command.MarkFlagsMutuallyExclusive("stdio", "replace")
	return command
}

func serve(ctx context.Context, paths home.Paths) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	garbage.KeepLittle()
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return daemon.Run(ctx, daemon.Options{
		Paths: paths, Binary: binary, CLIs: all.CLIs, Env: rpc.EnvFrom(os.Environ()), Log: daemon.NewLog(paths.Log),
	})
}

// forward ends when the daemon does, which tells an editor to connect and subscribe again.
func forward(paths home.Paths) error {
	socket, err := client.Dial(paths)
	if err != nil {
		return err
	}
	return relay(socket)
}

// relay joins a socket to stdin and stdout, until the socket ends.
func relay(socket net.Conn) error {
	go func() {
		_, _ = io.Copy(socket, os.Stdin)
		if half, ok := socket.(interface{ CloseWrite() error }); ok {
			_ = half.CloseWrite()
		}
	}()
	_, err := io.Copy(os.Stdout, socket)
	return err
}
