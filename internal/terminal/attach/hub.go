// Package attach connects people's terminals to an agent's.
//
// The Hub, in the holder, sends each client a dump of the screen and then the output as it
// comes. The client feeds both to an emulator of its own, and from that it draws, clips and
// restores the person's terminal. So the holder, which may be of an older build, stays
// simple, and the terminal is put right even when the holder dies.
package attach

import (
	"bufio"
	"fmt"
	"net"
	"sync"
	"time"

	"agentd/internal/terminal/screen"
)

const (
	helloTimeout = 10 * time.Second
	closeTimeout = time.Second
)

// Host is the holder, as a Hub sees it.
type Host interface {
	// WithScreen runs a function with output paused.
	WithScreen(func(*screen.Terminal))
	// Type takes a person's keys, paste or mouse. It may hold them back, and never blocks.
	Type(keys []byte)
	// Report takes what a terminal sends by itself, which is not typing.
	Report(p []byte)
	// Resize gives the size of the window in the lead, which may be unchanged.
	Resize(cols, rows int)
	// Viewers says how many people are attached.
	Viewers(n int)
}

// Hub serves the clients of one agent's terminal. Output, Input and Resized must be called
// under the lock that WithScreen takes. They never block.
type Hub struct {
	host   Host
	people people

	// mu is taken inside the host's lock, so the host is never called with it held.
	mu       sync.Mutex
	feeds    map[*feed]struct{}
	exitCode *int
	closed   bool
}

// NewHub returns a hub with no clients.
func NewHub(host Host) *Hub {
	return &Hub{host: host, people: people{host: host}, feeds: map[*feed]struct{}{}}
}

// Serve serves one attach, peek or record client, until it leaves.
func (h *Hub) Serve(conn net.Conn) {
	defer conn.Close()
	frames := bufio.NewReader(conn)
	request, ok := greet(conn, frames)
	if !ok {
		return
	}
	var visitor *person
	if request.Role == roleAttach {
		// This comes before the dump, so that the dump has the size of the window.
		visitor = h.people.join(request.Size)
		defer h.people.leave(visitor)
	}
	f := newFeed(h, conn, request)
	h.mu.Lock()
	h.feeds[f] = struct{}{}
	h.mu.Unlock()
	go f.run()

	for {
		next, err := readFrame(frames)
		if err != nil || visitor != nil && h.people.handle(visitor, next) != nil {
			break
		}
	}
	h.mu.Lock()
	delete(h.feeds, f)
	h.mu.Unlock()
	f.stop()
}

// greet swaps hellos. The holder's comes first, so that a newer client can suit its own to it.
func greet(conn net.Conn, frames *bufio.Reader) (request hello, ok bool) {
	_ = conn.SetDeadline(time.Now().Add(helloTimeout))
	if _, err := conn.Write(appendJSON(nil, kindHello, hello{Version: version})); err != nil {
		return request, false
	}
	request, err := readHello(frames)
	var refusal string
	switch {
	case err != nil:
		refusal = err.Error()
	case request.Version != version:
		refusal = fmt.Sprintf("this holder speaks version %d of the terminal stream, not %d", version, request.Version)
	case request.Role != roleAttach && request.Role != rolePeek && request.Role != roleRecord:
		refusal = fmt.Sprintf("this holder cannot %q", request.Role)
	default:
		return request, conn.SetDeadline(time.Time{}) == nil
	}
	_, _ = conn.Write(appendBytes(nil, kindRefused, []byte(refusal)))
	return request, false
}

// Output passes on the agent's output: as it came to recorders, and less its queries to people.
func (h *Hub) Output(raw, forward []byte) {
	h.each(func(f *feed) {
		if f.Role == roleRecord {
			f.add(kindOutput, raw)
		} else {
			f.add(kindOutput, forward)
		}
	})
}

// Input passes on to recorders what was written to the agent.
func (h *Hub) Input(p []byte) {
	h.each(func(f *feed) {
		if f.Role == roleRecord {
			f.add(kindInput, p)
		}
	})
}

// Resized passes on the agent's new size.
func (h *Hub) Resized(cols, rows int) {
	payload := encode(size{cols, rows})
	h.each(func(f *feed) { f.add(kindResize, payload) })
}

// Exited tells clients that the agent has exited, also those that come later.
func (h *Hub) Exited(code int) {
	h.mu.Lock()
	h.exitCode = &code
	h.mu.Unlock()
	h.each((*feed).wake)
}

// Close sends clients what they are owed, for at most a moment, and ends them.
func (h *Hub) Close() {
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	deadline := time.Now().Add(closeTimeout)
	var feeds []*feed
	h.each(func(f *feed) {
		feeds = append(feeds, f)
		f.wake()
	})
	for _, f := range feeds {
		select {
		case <-f.done:
		case <-time.After(time.Until(deadline)):
			_ = f.conn.Close()
		}
	}
}

func (h *Hub) each(visit func(*feed)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for f := range h.feeds {
		visit(f)
	}
}
