package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/internal/system/home"
	"agentd/internal/system/version"
	"agentd/rpc"
)

func daemonCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "daemon status|stop|restart",
		Short: "Look at, stop or restart the daemon",
		Long:  "The daemon starts by itself when a command needs it. Stopping it stops no agent.",
		Example: `  agentd daemon status
  agentd daemon restart    # after an upgrade`,
		RunE: needsSubcommand,
	}
	cmd.AddCommand(&cobra.Command{
		Use: "status", Short: "Describe the daemon; exits 4 if none runs, and starts none",
		Args: argsOfUse, RunE: runDaemonStatus,
	}, &cobra.Command{
		Use: "stop", Short: "Stop the daemon, and wait until it has gone",
		Args: argsOfUse, RunE: runDaemonStop,
	}, &cobra.Command{
		Use: "restart", Short: "Stop the daemon and start this build, which adopts the agents",
		Args: argsOfUse, RunE: runDaemonRestart,
	})
	return cmd
}

// daemonReport is what the daemon commands print under --json.
type daemonReport struct {
	Running bool `json:"running"`
	*rpc.DaemonStatus
}

func runDaemonStatus(cmd *cobra.Command, _ []string) error {
	conn, err := connectRunning()
	if errors.Is(err, client.ErrNotRunning) {
		absent := rpc.Errorf(rpc.CodeNotFound, "noDaemon", "%v; any command that needs it starts it", err)
		return errors.Join(absent, show(cmd, daemonReport{}, func(display.Style) string { return "" }))
	}
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	var status rpc.DaemonStatus
	if err := conn.Call(cmd.Context(), rpc.MethodDaemonStatus, nil, &status); err != nil {
		return err
	}
	return showDaemon(cmd, status)
}

func runDaemonStop(cmd *cobra.Command, _ []string) error {
	pid, err := stopDaemon(cmd)
	if err != nil {
		return err
	}
	return show(cmd, daemonReport{}, func(display.Style) string {
		if pid == 0 {
			return "The daemon was not running.\n"
		}
		return fmt.Sprintf("Stopped the daemon (pid %d). Agents keep running.\n", pid)
	})
}

func runDaemonRestart(cmd *cobra.Command, _ []string) error {
	if _, err := stopDaemon(cmd); err != nil {
		return err
	}
	status, err := callDaemon[rpc.DaemonStatus](cmd, rpc.MethodDaemonStatus, nil)
	if err != nil {
		return err
	}
	return showDaemon(cmd, status)
}

func stopDaemon(cmd *cobra.Command) (pid int, err error) {
	paths, err := home.Find()
	if err != nil {
		return 0, err
	}
	return client.Stop(cmd.Context(), paths)
}

func showDaemon(cmd *cobra.Command, status rpc.DaemonStatus) error {
	build := status.Version
	if build != version.String() {
		build += " (this binary is " + version.String() + "; agentd daemon restart switches to it)"
	}
	fields := []display.Field{
		{Name: "pid", Value: strconv.Itoa(status.PID)},
		{Name: "version", Value: build},
		{Name: "up for", Value: display.Age(status.StartedAt, time.Now())},
		{Name: "agents", Value: strconv.Itoa(status.Agents)},
		{Name: "clients", Value: strconv.Itoa(status.Clients)},
		{Name: "socket", Value: status.Socket},
		{Name: "log", Value: status.Log},
	}
	for _, problem := range status.Problems {
		fields = append(fields, display.Field{Name: "problem", Value: problem, Color: display.Red})
	}
	return show(cmd, daemonReport{true, &status}, func(s display.Style) string { return s.Fields(fields) })
}
