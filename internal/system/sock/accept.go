package sock

import (
	"errors"
	"net"
	"time"
)

// AcceptAll serves each connection until the listener is closed.
func AcceptAll(listener net.Listener, serve func(net.Conn)) {
	for {
		conn, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			// Out of descriptors, most likely, which passes.
			time.Sleep(100 * time.Millisecond)
		default:
			serve(conn)
		}
	}
}
