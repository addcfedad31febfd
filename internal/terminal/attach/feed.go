package attach

import (
	"net"

	"agentd/internal/terminal/screen"
)

// A client that falls further behind than this loses its backlog, and is sent the screen anew.
const (
	maxBacklog       = 1 << 20
	maxRecordBacklog = 16 << 20
)

// feed writes to one client from a goroutine of its own, so that a stalled client blocks nothing else.
type feed struct {
	hello
	hub           *Hub
	conn          net.Conn
	work          chan struct{}
	stopped, done chan struct{}

	// These are guarded by the hub's mutex.
	backlog []byte
	// stale says that the client needs a dump, and that nothing is kept for it until then.
	stale bool
}

func newFeed(hub *Hub, conn net.Conn, request hello) *feed {
	return &feed{
		hello: request, hub: hub, conn: conn, stale: true,
		work: make(chan struct{}, 1), stopped: make(chan struct{}), done: make(chan struct{}),
	}
}

// add needs the hub's mutex.
func (f *feed) add(kind byte, payload []byte) {
	limit := maxBacklog
	if f.Role == roleRecord {
		limit = maxRecordBacklog
	}
	switch {
	case f.stale || len(payload) == 0:
		return
	case len(f.backlog) > limit:
		f.backlog, f.stale = nil, true
	default:
		f.backlog = appendBytes(f.backlog, kind, payload)
	}
	f.wake()
}

func (f *feed) wake() {
	select {
	case f.work <- struct{}{}:
	default:
	}
}

func (f *feed) stop() {
	close(f.stopped)
	_ = f.conn.Close()
	<-f.done
}

func (f *feed) run() {
	defer close(f.done)
	var batch []byte
	for {
		var last bool
		batch, last = f.next(batch)
		if len(batch) > 0 {
			if _, err := f.conn.Write(batch); err != nil {
				// The client has gone. Keys that it sent first are still to be read.
				return
			}
		}
		if last {
			_ = f.conn.Close()
			return
		}
		select {
		case <-f.work:
		case <-f.stopped:
			return
		}
	}
}

// next returns what the client is owed, and takes the buffer that was last sent for the backlog.
func (f *feed) next(sent []byte) (batch []byte, last bool) {
	const worthKeeping = 64 << 10
	if cap(sent) > worthKeeping {
		sent = nil
	}
	h := f.hub
	h.mu.Lock()
	stale, exitCode, closed := f.stale, h.exitCode, h.closed
	batch, f.backlog = f.backlog, sent[:0]
	h.mu.Unlock()
	if stale {
		batch = f.dump()
	}
	if exitCode != nil {
		batch = appendJSON(batch, kindExited, *exitCode)
	}
	return batch, exitCode != nil || closed || f.Role == rolePeek
}

func (f *feed) dump() (batch []byte) {
	f.hub.host.WithScreen(func(term *screen.Terminal) {
		cols, rows := term.Size()
		batch = appendJSON(nil, kindBegin, size{cols, rows})
		batch = appendBytes(batch, kindOutput, term.Dump(f.History))
		batch = appendFrame(batch, kindPainted, nil)
		if f.Role == roleRecord {
			batch = appendBytes(batch, kindOutput, term.Unfinished())
		}
		f.hub.mu.Lock()
		defer f.hub.mu.Unlock()
		f.stale = false
	})
	f.History = false // The client has it now.
	return batch
}
