package hosts

import (
	"bufio"
	"io"
)

// frameStart begins each message of a daemon.
const frameStart = "Content-Length:"

// greeted is a host's stream, less what its shell prints before it runs agentd.
type greeted struct {
	io.WriteCloser
	in   *bufio.Reader
	past bool
}

func pastGreeting(stream io.ReadWriteCloser) io.ReadWriteCloser {
	return &greeted{WriteCloser: stream, in: bufio.NewReader(stream)}
}

func (g *greeted) Read(p []byte) (int, error) {
	for !g.past {
		next, err := g.in.Peek(len(frameStart))
		if err != nil {
			return 0, err
		}
		if g.past = string(next) == frameStart; !g.past {
			_, _ = g.in.Discard(1)
		}
	}
	return g.in.Read(p)
}
