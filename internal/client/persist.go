package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentd/internal/system/home"
	"agentd/rpc"
)

const (
	// reconnectPause lets whoever restarts the daemon start the build that they chose.
	reconnectPause = 200 * time.Millisecond
	// maxQuickLosses in a row, each within a second of connecting, mean a daemon that cannot run.
	maxQuickLosses = 20
)

// Persist calls f with a connection, and again with a new one each time that the daemon
// goes away under it. What f does must be harmless to repeat.
func Persist(ctx context.Context, paths home.Paths, f func(*rpc.Conn) error) error {
	return persist(ctx, paths, func() error {
		conn, err := Connect(ctx, paths, nil)
		if err != nil {
			return err
		}
		defer func() { _ = conn.Close() }()
		return f(conn)
	})
}

func persist(ctx context.Context, paths home.Paths, attempt func() error) error {
	for losses := 1; ; losses++ {
		began := time.Now()
		err := attempt()
		if !daemonLeft(err) {
			return err
		}
		if time.Since(began) > time.Second {
			losses = 0
		}
		if losses == maxQuickLosses {
			return fmt.Errorf("the daemon keeps going away; see %s: %w", paths.Log, err)
		}
		select {
		case <-time.After(reconnectPause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// daemonLeft also counts a cancellation that we did not ask for, and a daemon killed as it started.
func daemonLeft(err error) bool {
	return err != nil && (errors.Is(err, rpc.ErrClosed) || errors.Is(err, errKilled) || rpc.AsError(err).Code == rpc.CodeCancelled)
}
