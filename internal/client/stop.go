package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"syscall"
	"time"

	"agentd/internal/system/home"
	"agentd/internal/system/proc"
	"agentd/internal/system/sock"
	"agentd/rpc"
)

const stopTimeout = 30 * time.Second

// askedWithin is how long a daemon has to answer a request to stop, before it gets signals. None harms an agent.
const askedWithin = 4 * time.Second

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
	asking, stopAsking := context.WithTimeout(ctx, askedWithin)
	defer stopAsking()
	switch err := conn.Call(asking, rpc.MethodDaemonStop, nil, nil); {
	case errors.Is(err, context.DeadlineExceeded) && pid > 1:
		// It is frozen, or cannot take a connection. A frozen process acts on a signal only once it runs again.
		_, _ = syscall.Kill(pid, syscall.SIGTERM), syscall.Kill(pid, syscall.SIGCONT)
	case err != nil && !daemonLeft(err) && asking.Err() == nil:
		return pid, fmt.Errorf("stopping the daemon: %w", err)
	}
	select {
	case <-gone:
		return pid, nil
	case <-ctx.Done():
		return pid, rpc.Errorf(rpc.CodeTimeout, "timeout", "the daemon did not stop within %v; kill -9 %d ends it, and harms no agent", stopTimeout, pid)
	}
}

// MakeWay stops any daemon, and keeps clients from launching another until the result is
// closed. They wait for the caller's daemon instead.
func MakeWay(ctx context.Context, paths home.Paths) (io.Closer, error) {
	turn, err := openStartLock(paths)
	if err != nil {
		return nil, err
	}
	if syscall.Flock(int(turn.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		// The lock is that of a daemon that came in this way, or for a moment a client's.
		if _, err = Stop(ctx, paths); err == nil {
			err = syscall.Flock(int(turn.Fd()), syscall.LOCK_EX)
		}
	}
	if err == nil {
		_, err = Stop(ctx, paths)
	}
	if err != nil {
		_ = turn.Close()
		return nil, err
	}
	return turn, nil
}
