package fake

import (
	"bytes"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// pausing is a reader that waits for a SIGCONT once it has passed on a mark.
type pausing struct {
	io.Reader
	mark      []byte
	paused    bool
	continued chan os.Signal
}

func newPausing(input io.Reader, mark string) *pausing {
	p := &pausing{Reader: input, mark: []byte(mark), continued: make(chan os.Signal, 1)}
	signal.Notify(p.continued, syscall.SIGCONT)
	return p
}

func (p *pausing) Read(buffer []byte) (int, error) {
	if p.paused {
		<-p.continued
		p.mark = nil
	}
	n, err := p.Reader.Read(buffer)
	p.paused = p.mark != nil && bytes.Contains(buffer[:n], p.mark)
	return n, err
}

// stopSelf returns after a SIGCONT. The stop alone may come a moment after the call that asks for it.
func stopSelf() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
	<-continued
}
