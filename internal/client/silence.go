package client

import (
	"context"
	"errors"
	"net"
	"time"

	"agentd/internal/system/sock"
	"agentd/rpc"
)

// A connection that is still open after probeAfter asks the daemon for a sign of life, which is due within probeWithin.
const probeAfter, probeWithin = time.Second, 3 * time.Second

// OnSilence is called, if set, with the pid of a daemon that does not answer, as when it is frozen
// or has no descriptors left. The request goes on waiting.
var OnSilence func(pid int)

func newClient(socket net.Conn, h rpc.Handler) *rpc.Conn {
	conn := rpc.NewClient(socket, h)
	if tell := OnSilence; tell != nil {
		pid := sock.PeerPID(socket)
		time.AfterFunc(probeAfter, func() {
			ctx, cancel := context.WithTimeout(context.Background(), probeWithin)
			defer cancel()
			if errors.Is(conn.Call(ctx, rpc.MethodInitialize, nil, nil), context.DeadlineExceeded) {
				tell(pid)
			}
		})
	}
	return conn
}
