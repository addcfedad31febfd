package main

import (
	"github.com/spf13/cobra"

	"agentd/internal/client"
	"agentd/internal/system/home"
	"agentd/rpc"
)

// connect reaches the daemon, and starts it if need be.
func connect(cmd *cobra.Command) (*rpc.Conn, error) { return connectHearing(cmd, nil) }

// connectHearing is connect with a handler of notifications.
func connectHearing(cmd *cobra.Command, notified rpc.Handler) (*rpc.Conn, error) {
	paths, err := home.Find()
	if err != nil {
		return nil, err
	}
	return client.Connect(cmd.Context(), paths, notified)
}

// callDaemon makes one call on a connection of its own.
func callDaemon[Result any](cmd *cobra.Command, method string, params any) (Result, error) {
	var result Result
	conn, err := connect(cmd)
	if err != nil {
		return result, err
	}
	defer func() { _ = conn.Close() }()
	err = conn.Call(cmd.Context(), method, params, &result)
	return result, err
}

// connectRunning reaches the daemon only if it runs already.
func connectRunning() (*rpc.Conn, error) {
	paths, err := home.Find()
	if err != nil {
		return nil, err
	}
	return client.ConnectRunning(paths, nil)
}
