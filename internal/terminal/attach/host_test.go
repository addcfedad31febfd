package attach

import (
	"context"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"agentd/internal/system/sock"
	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/terminal/screen"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	patience  = 60 * time.Second
	detachKey = 0x1c
)

func esc(text string) string { return strings.ReplaceAll(text, "␛", "\x1b") }

// host is a holder whose agent is the test.
type host struct {
	t      *testing.T
	hub    *Hub
	socket string

	mu        sync.Mutex
	term      *screen.Terminal
	typed     string
	reported  string
	viewers   int
	leastRows int
	conns     []net.Conn
	changed   chan struct{}
}

func newHost(t *testing.T) *host {
	h := &host{t: t, term: screen.New(40, 10), socket: filepath.Join(t.TempDir(), "s"), changed: make(chan struct{})}
	h.hub = NewHub(h)
	listener, err := sock.Listen(h.socket)
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			h.change(func() { h.conns = append(h.conns, conn) })
			go h.hub.Serve(conn)
		}
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		h.die()
	})
	return h
}

func (h *host) change(do func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	do()
	close(h.changed)
	h.changed = make(chan struct{})
}

func (h *host) WithScreen(use func(*screen.Terminal)) { h.change(func() { use(h.term) }) }
func (h *host) Type(keys []byte)                      { h.change(func() { h.typed += string(keys); h.hub.Input(keys) }) }
func (h *host) Report(p []byte)                       { h.change(func() { h.reported += string(p) }) }
func (h *host) Viewers(n int)                         { h.change(func() { h.viewers = n }) }

func (h *host) Resize(cols, rows int) {
	h.change(func() {
		rows = max(rows, h.leastRows)
		if nowCols, nowRows := h.term.Size(); cols != nowCols || rows != nowRows {
			h.term.Resize(cols, rows)
			h.hub.Resized(cols, rows)
		}
	})
}

// print is the agent's output. It returns the answers to its queries.
func (h *host) print(output string) (replies string) {
	h.change(func() {
		effects := h.term.Write([]byte(esc(output)))
		h.hub.Output([]byte(esc(output)), effects.Forward)
		replies = string(effects.Replies)
	})
	return replies
}

func (h *host) die() {
	h.change(func() {
		for _, conn := range h.conns {
			_ = conn.Close()
		}
	})
}

func (h *host) await(what string, holds func() bool) {
	h.t.Helper()
	timeout := time.After(patience)
	for {
		h.mu.Lock()
		held, changed, typed, reported := holds(), h.changed, h.typed, h.reported
		h.mu.Unlock()
		if held {
			return
		}
		select {
		case <-changed:
		case <-timeout:
			h.t.Fatalf("timed out waiting for %s; reported %q, typed %.200q", what, reported, typed)
		}
	}
}

func (h *host) awaitTyped(want string) {
	h.t.Helper()
	h.await("exactly the keys", func() bool { return h.typed == esc(want) })
}

func (h *host) awaitSize(cols, rows int) {
	h.t.Helper()
	h.await("a size", func() bool { c, r := h.term.Size(); return c == cols && r == rows })
}

// awaitShown waits until a window has the agent's cells, cursor and settings.
func (h *host) awaitShown(w *attachtest.Window) {
	h.t.Helper()
	look := func(term *screen.Terminal) [3]any {
		return [3]any{term.Export(false, true), term.Snapshot().Cursor, term.Settings()}
	}
	var want [3]any
	h.WithScreen(func(term *screen.Terminal) { want = look(term) })
	w.Await("the agent's screen", func(term *screen.Terminal) bool { return look(term) == want })
}

func (h *host) dial() net.Conn {
	conn, err := sock.Dial(h.socket)
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// client is an Attach that is running in a window.
type client struct {
	*attachtest.Window
	cancel func()
	wait   func() (Outcome, error)
}

// attach returns once the greeting is shown in a new window.
func (h *host) attach(options attachtest.Options) client {
	c := h.attachIn(attachtest.NewWindow(h.t, options))
	c.AwaitText(greeting)
	return c
}

func (h *host) attachIn(window *attachtest.Window) client {
	conn := h.dial()
	ctx, cancel := context.WithCancel(h.t.Context())
	wait := sync.OnceValues(func() (Outcome, error) {
		return Attach(ctx, conn, Options{In: window.TTY, Out: window.TTY, DetachKey: detachKey})
	})
	go func() { _, _ = wait() }()
	h.t.Cleanup(func() { _, _ = wait() })
	return client{window, cancel, wait}
}

// greeting is what an agent in these tests prints first.
const greeting = "hello"

var usual = attachtest.Options{Cols: 40, Rows: 10}

func greeted(t *testing.T) *host {
	h := newHost(t)
	h.print(greeting + "\r\n")
	return h
}
