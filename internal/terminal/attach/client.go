package attach

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"agentd/internal/terminal/screen"
)

// Options describe the person's side.
type Options struct {
	// In and Out are their terminal.
	In, Out *os.File
	// DetachKey is the control character that the key sends in the legacy encoding.
	DetachKey byte
}

// Outcome is how an attachment ended: by the agent's exit, or else by detaching.
type Outcome struct {
	Exited   bool
	ExitCode int
}

// Attach joins a person's terminal to the agent's, until they detach, the agent exits or
// ctx ends. However it ends, it puts the terminal back as it was and closes conn.
func Attach(ctx context.Context, conn net.Conn, options Options) (Outcome, error) {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)

	window := windowSize(options.Out)
	holder, err := open(ctx, conn, hello{Role: roleAttach, Size: window, History: true})
	if err != nil {
		return Outcome{}, err
	}
	defer holder.close()
	before, err := term.MakeRaw(int(options.In.Fd()))
	if err != nil {
		return Outcome{}, fmt.Errorf("putting the terminal in raw mode: %w", err)
	}
	defer func() { _ = term.Restore(int(options.In.Fd()), before) }()
	// A read that was left waiting would take the next key from whoever has the terminal then.
	keys, err := cancelreader.NewReader(options.In)
	if err != nil {
		return Outcome{}, fmt.Errorf("reading the terminal: %w", err)
	}
	defer keys.Close()

	var readers sync.WaitGroup
	defer readers.Wait()
	defer keys.Cancel()
	reading, stopReading := context.WithCancel(context.WithoutCancel(ctx))
	defer stopReading()
	s := newSession(holder, options, window)
	readers.Go(func() { readKeys(reading, keys, s.keys) })
	go readHolder(reading, holder, s.updates)

	done := make(chan error, 1)
	go func() { done <- s.run(ctx, resized) }()
	select {
	case err := <-done:
		return s.outcome, err
	case <-ctx.Done():
	}
	// A terminal that takes no output must not keep a signal from ending the process.
	select {
	case err := <-done:
		return s.outcome, err
	case <-time.After(closeTimeout):
		return Outcome{}, nil
	}
}

func windowSize(terminal *os.File) size {
	cols, rows, _ := term.GetSize(int(terminal.Fd()))
	return size{cols, rows}
}

func readKeys(ctx context.Context, terminal io.Reader, keys chan<- []byte) {
	defer close(keys)
	buffer := make([]byte, 32<<10)
	for {
		n, err := terminal.Read(buffer)
		if err != nil {
			return
		}
		select {
		case keys <- append([]byte(nil), buffer[:n]...):
		case <-ctx.Done():
			return
		}
	}
}

// update is a frame from the holder, a whole screen, or the reason why no more will come.
type update struct {
	frame
	screen *screen.Terminal
	err    error
}

func readHolder(ctx context.Context, holder *stream, updates chan<- update) {
	for {
		var u update
		if u.frame, u.err = holder.next(); u.err == nil && u.kind == kindBegin {
			u.screen, u.err = holder.nextScreen(u.frame)
		}
		select {
		case updates <- u:
		case <-ctx.Done():
			return
		}
		if u.err != nil {
			return
		}
	}
}
