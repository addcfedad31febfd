package holder

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/system/sock"
	"agentd/rpc"
)

const (
	// lastOutputWithin bounds the wait for the end of output, which a descendant can hold open.
	lastOutputWithin = 200 * time.Millisecond
	// lingerFor keeps the last screen of an agent that ended by itself, for peek and attach.
	lingerFor = 10 * time.Second
)

// Main is the whole life of a holder process. It reads a Spec from stdin, says on stdout
// whether the agent runs, and returns when the agent has ended. The agent is of the given
// kind; clis returns the CLIs that may turn up in the foreground, given Spec.Profiles.
func Main(kind string, clis func(profiles json.RawMessage) aca.Set) error {
	// One thread's worth of caches is all that a holder needs, and it idles more cheaply so.
	runtime.GOMAXPROCS(1)
	adoptOrphans()
	// Caught and not ignored, because the agent would inherit an ignored signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGPIPE)

	var spec Spec
	if err := json.NewDecoder(os.Stdin).Decode(&spec); err != nil {
		return fmt.Errorf("reading what to run (only the daemon starts holders): %w", err)
	}
	h, listeners, err := start(spec, kind, clis(spec.Profiles))
	if err != nil {
		fmt.Println(err)
		return err
	}
	if _, err := fmt.Println(startedWord); err != nil {
		// The daemon has died, and its successor may have looked for holders before we listened.
		go func() {
			h.stopping.RLock()
			defer h.stopping.RUnlock()
			h.stop()
			h.dismiss()
		}()
	}
	h.serve(listeners)
	return nil
}

// startedWord is the holder's line on stdout when all is well. Any other line is an error.
const startedWord = "started"

type listeners struct{ control, terminal *sock.Listener }

func (l listeners) close() {
	for _, listener := range [...]*sock.Listener{l.terminal, l.control} {
		if listener != nil {
			_ = listener.Close()
		}
	}
}

// RenewSignal has a holder make its sockets again, after they were deleted. A holder that
// does not know of this ignores it.
const RenewSignal = syscall.SIGUSR1

func (l listeners) renewOnSignal() {
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, RenewSignal)
	for range asked {
		_, _ = l.terminal.Renew(), l.control.Renew()
	}
}

func start(spec Spec, kind string, clis aca.Set) (h *holder, l listeners, err error) {
	launched := clis.ByKind(kind)
	if launched == nil {
		return nil, l, fmt.Errorf("this build of agentd does not know the kind %q", kind)
	}
	defer func() {
		if err != nil {
			l.close()
		}
	}()
	if l.control, err = sock.Listen(spec.Files.Control()); err != nil {
		return nil, l, err
	}
	if l.terminal, err = sock.Listen(spec.Files.Terminal()); err != nil {
		return nil, l, err
	}
	spec.Cols, spec.Rows = readableSize(launched, spec.Cols, spec.Rows)
	pty, err := startTerminal(spec)
	if err != nil {
		return nil, l, err
	}
	return newHolder(spec, clis, launched, pty), l, nil
}

func (h *holder) serve(l listeners) {
	go l.renewOnSignal()
	arrivals := 0
	go sock.AcceptAll(l.control, func(conn net.Conn) {
		arrivals++
		arrival := arrivals
		rpc.Serve(conn, func(_ context.Context, req *rpc.Request) (any, error) { return h.handle(req, arrival) })
	})
	go sock.AcceptAll(l.terminal, func(conn net.Conn) { go h.hub.Serve(conn) })

	h.noteExit(h.runAgent())
	select {
	case <-h.dismissed:
	case <-time.After(lingerFor):
	}
	h.stopping.Lock()
	defer h.stopping.Unlock()
	l.close()
	h.hub.Close()
	h.mu.Lock()
	daemon := h.daemon
	h.mu.Unlock()
	if daemon != nil {
		_ = daemon.Close()
	}
}

// runAgent returns the exit code of the agent's last start.
func (h *holder) runAgent() int {
	code := h.awaitEnd()
	for h.startWithoutRejected(code) {
		code = h.awaitEnd()
	}
	return code
}

// awaitEnd reads the output of the agent's process until that has ended, and returns its exit code.
func (h *holder) awaitEnd() int {
	outputEnded := make(chan struct{})
	go func() {
		defer close(outputEnded)
		h.readOutput()
	}()

	code := reap(h.pty.pid)
	limit := lastOutputWithin
	if h.mayHaveRejected(code) {
		limit = complaintWithin
	}
	select {
	case <-outputEnded:
	case <-time.After(limit):
	}
	return code
}

// reap waits for the agent and returns its exit code, as a shell would give it.
func reap(agent int) int {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(childrenToReap(agent), &status, 0, nil)
		switch {
		case errors.Is(err, syscall.EINTR) || (err == nil && pid != agent):
		case status.Signaled():
			return 128 + int(status.Signal())
		default:
			return status.ExitStatus()
		}
	}
}

func (h *holder) noteExit(code int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.report.Process, h.report.ExitCode = rpc.ProcessExited, &code
	h.report.View, h.report.Call = state.View{Screen: state.Screen{Model: h.report.View.Model}}, ""
	h.saveLastReport()
	h.hub.Exited(code)
	h.publish()
	close(h.exited)
}

func (h *holder) saveLastReport() {
	if data, err := json.Marshal(h.report); err == nil {
		_ = os.WriteFile(h.spec.Files.exit(), data, 0o600)
	}
}

// questionPrefix keeps the ids of one holder's questions apart from all others'.
func questionPrefix() string { return "q" + strings.ToLower(rand.Text()[:6]) + "-" }
