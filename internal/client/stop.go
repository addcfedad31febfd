package client

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"agentd/internal/home"
	"agentd/internal/proc"
	"agentd/internal/sock"
	"agentd/rpc"
)

const stopTimeout = 30 * time.Second

// Stop asks the daemon to end, and waits until its process has. It returns that
// process's id, or 0 if no daemon ran.
func Stop(ctx context.Context, paths home.Paths) (pid int, err error) {
	socket, err := dial(paths)
	if errors.Is(err, ErrNotRunning) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	pid = sock.PeerPID(socket)
	conn := rpc.NewClient(socket, nil)
	defer func() { _ = conn.Close() }()

	// A daemon in another pid namespace cannot be watched, but it closes the connection as it ends.
	gone := conn.Done()
	exited := make(chan struct{})
	if forget, err := proc.OnExit(pid, sync.OnceFunc(func() { close(exited) })); err == nil {
		defer forget()
		gone = exited
	}
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	if err := conn.Call(ctx, rpc.MethodDaemonStop, nil, nil); err != nil && !daemonLeft(err) && ctx.Err() == nil {
		return pid, fmt.Errorf("stopping the daemon: %w", err)
	}
	select {
	case <-gone:
		return pid, nil
	case <-ctx.Done():
		return pid, rpc.Errorf(rpc.CodeTimeout, "timeout", "the daemon did not stop within %v; kill -9 %d ends it, and harms no agent", stopTimeout, pid)
	}
}
