package sock

import (
	"bufio"
	"net"
)

// PastGreeting drops what a host's shell prints before it runs agentd, whose first bytes are start.
func PastGreeting(conn net.Conn, start string) net.Conn {
	return &greeted{Conn: conn, in: bufio.NewReader(conn), start: start}
}

type greeted struct {
	net.Conn
	in    *bufio.Reader
	start string
	past  bool
}

func (g *greeted) Read(p []byte) (int, error) {
	for !g.past {
		next, err := g.in.Peek(len(g.start))
		if err != nil {
			return 0, err
		}
		if g.past = string(next) == g.start; !g.past {
			_, _ = g.in.Discard(1)
		}
	}
	return g.in.Read(p)
}
