// Package client reaches the daemon, and starts it if need be.
package client

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"syscall"

	"agentd/internal/system/home"
	"agentd/internal/system/sock"
	"agentd/rpc"
)

// ErrNotRunning says that no daemon listens.
var ErrNotRunning = errors.New("the daemon is not running")

// Connect returns a connection to the daemon, which it starts if none runs.
// h gets notifications in order, and may be nil.
func Connect(ctx context.Context, paths home.Paths, h rpc.Handler) (*rpc.Conn, error) {
	socket, err := dialOrStart(ctx, paths)
	if err != nil {
		return nil, err
	}
	return newClient(socket, h), nil
}

// Dial is Connect for a bare socket.
func Dial(paths home.Paths) (net.Conn, error) {
	return dialOrStart(context.Background(), paths)
}

// ConnectRunning is Connect, but gives ErrNotRunning rather than start a daemon.
func ConnectRunning(paths home.Paths, h rpc.Handler) (*rpc.Conn, error) {
	socket, err := dial(paths)
	if err != nil {
		return nil, err
	}
	return newClient(socket, h), nil
}

func dial(paths home.Paths) (net.Conn, error) {
	socket, err := sock.Dial(paths.Socket)
	for _, absent := range []error{fs.ErrNotExist, syscall.ECONNREFUSED, syscall.ECONNRESET, syscall.ENOTSOCK, syscall.ENOTDIR} {
		if errors.Is(err, absent) {
			return nil, ErrNotRunning
		}
	}
	return socket, err
}
