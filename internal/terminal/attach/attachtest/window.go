// Package attachtest stands in for a person's terminal in tests.
package attachtest

import (
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"agentd/internal/terminal/screen"
)

const patience = 60 * time.Second

// Options say what kind of terminal a window is.
type Options struct {
	Cols, Rows int
	Theme      screen.Theme
	// NoKittyKeys makes it ignore the kitty keyboard query, and Mute every query.
	NoKittyKeys, Mute bool
}

// Window is a real PTY with an emulator behind it.
type Window struct {
	// TTY is the end for the program under test.
	TTY *os.File

	t       testing.TB
	options Options
	master  *os.File
	cooked  *term.State
	// stall is held while the window takes no output.
	stall sync.Mutex

	mu       sync.Mutex
	emulator *screen.Terminal
	received strings.Builder
	// changed is closed and replaced at each read.
	changed chan struct{}
}

// NewWindow opens a window, which closes when the test ends.
func NewWindow(t testing.TB, options Options) *Window {
	t.Helper()
	master, tty := OpenPTY(t)
	w := &Window{
		TTY: tty, t: t, options: options, master: master,
		emulator: screen.New(options.Cols, options.Rows), changed: make(chan struct{}),
	}
	w.emulator.SetTheme(options.Theme)
	w.Resize(options.Cols, options.Rows)
	w.cooked = w.lineSettings()
	go w.read()
	return w
}

// OpenPTY returns both ends of a PTY, which close when the test ends.
func OpenPTY(t testing.TB) (master, tty *os.File) {
	t.Helper()
	blocking, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = blocking.Close() }()
	// Closing a master ends a read only if it does not block.
	syscall.ForkLock.RLock()
	fd, err := syscall.Dup(int(blocking.Fd()))
	syscall.CloseOnExec(fd)
	syscall.ForkLock.RUnlock()
	if err != nil || syscall.SetNonblock(fd, true) != nil {
		t.Fatalf("duplicating the PTY: %v", err)
	}
	master = os.NewFile(uintptr(fd), "master")
	t.Cleanup(func() { _, _ = master.Close(), tty.Close() })
	return master, tty
}

func (w *Window) lineSettings() *term.State {
	state, err := term.GetState(int(w.TTY.Fd()))
	if err != nil {
		w.t.Fatal(err)
	}
	return state
}

func (w *Window) read() {
	buffer := make([]byte, 32<<10)
	for {
		w.stall.Lock()
		w.stall.Unlock() //nolint:staticcheck // It only waits for the stall to end.
		n, err := w.master.Read(buffer)
		if err != nil {
			return
		}
		w.mu.Lock()
		w.received.Write(buffer[:n])
		replies := string(w.emulator.Write(buffer[:n]).Replies)
		if w.options.NoKittyKeys {
			replies = strings.ReplaceAll(replies, "\x1b[?0u", "")
		}
		if replies != "" && !w.options.Mute {
			w.Type(replies) // Before a test can see this output, so that its keys come after.
		}
		close(w.changed)
		w.changed = make(chan struct{})
		w.mu.Unlock()
	}
}

// Type sends what a keyboard would.
func (w *Window) Type(keys string) { _, _ = w.master.WriteString(keys) }

// Resize changes the window's size. Only a program that has it as its controlling terminal is told.
func (w *Window) Resize(cols, rows int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.emulator.Resize(cols, rows)
	if err := pty.Setsize(w.TTY, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}); err != nil {
		w.t.Fatal(err)
	}
}

// SetTheme changes the colours, and reports that to a program that asked.
func (w *Window) SetTheme(theme screen.Theme) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.Type(string(w.emulator.SetTheme(theme)))
}

// Stall stops taking output until resume is called.
func (w *Window) Stall() (resume func()) {
	w.stall.Lock()
	resume = sync.OnceFunc(w.stall.Unlock)
	w.t.Cleanup(resume)
	return resume
}

// Received returns all that was written to the window.
func (w *Window) Received() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.received.String()
}

// Await waits until the emulator meets a condition. what completes "waiting for".
func (w *Window) Await(what string, holds func(*screen.Terminal) bool) {
	w.t.Helper()
	timeout := time.After(patience)
	for {
		w.mu.Lock()
		held, changed, text := holds(w.emulator), w.changed, w.emulator.Export(false, false)
		w.mu.Unlock()
		if held {
			return
		}
		select {
		case <-changed:
		case <-timeout:
			w.t.Fatalf("timed out waiting for %s; the window shows:\n%s", what, text)
		}
	}
}

// AwaitText waits until the screen or its history has the text.
func (w *Window) AwaitText(text string) {
	w.t.Helper()
	w.Await(text, func(emulator *screen.Terminal) bool {
		return !emulator.InFrame() && strings.Contains(emulator.Export(true, false), text)
	})
}

// AwaitRestored waits until every mode is off, and checks that the line settings are as they were.
func (w *Window) AwaitRestored() {
	w.t.Helper()
	w.Await("every mode to be off", func(emulator *screen.Terminal) bool {
		return emulator.Settings() == screen.Settings{} && !emulator.InFrame()
	})
	if now := w.lineSettings(); *now != *w.cooked {
		w.t.Errorf("the line settings are %+v, and were %+v", now, w.cooked)
	}
}
