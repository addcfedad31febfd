package holder

import (
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentd/aca"
	"agentd/internal/state"
)

const (
	// complaintSize has room for a complaint and the whole help that may follow it.
	complaintSize = 64 << 10
	// complaintWithin is how long to wait for its end, which a busy machine may put off.
	complaintWithin = 2 * time.Second
	// firstSignalCode is the lowest exit code that stands for a signal.
	firstSignalCode = 128
	// freshScreen leaves the alternate screen, resets the modes, and erases the complaint.
	freshScreen = "\x1b[?1049l\x1b[?2004l\x1b[!p\x1b[H\x1b[2J"
)

// noteStart keeps the latest output for as long as the CLI may yet reject one of our additions.
// One that has shown its box or a dialog has taken its arguments, and may have acted on them.
func (h *holder) noteStart(output []byte) {
	view := &h.watch.view
	if h.watch.turns > 0 || view.Question != nil || (view.Box != state.BoxAbsent && !view.Starting) {
		h.spec.Additions = nil
	}
	if len(h.spec.Additions) == 0 {
		h.complaint = nil
		return
	}
	h.complaint = append(h.complaint, output...)
	h.complaint = h.complaint[max(0, len(h.complaint)-complaintSize):]
}

func (h *holder) mayHaveRejected(code int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.spec.Additions) > 0 && code > 0 && code < firstSignalCode
}

// startWithoutRejected starts the CLI again if it has ended with a complaint about one of our
// additions. To the daemon the start simply goes on, so queued messages keep waiting.
func (h *holder) startWithoutRejected(code int) bool {
	if !h.mayHaveRejected(code) {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	rejected := aca.Rejected(h.spec.Additions, ansi.Strip(string(h.complaint)))
	if rejected < 0 || h.report.Stopped {
		return false
	}
	addition := h.spec.Additions[rejected]
	h.spec.Args = addition.TakeFrom(h.spec.Args)
	// A terminal whose session has ended cannot be used again on every system.
	next, err := startTerminal(h.spec)
	if err != nil {
		return false
	}
	// Closing waits for a read that may itself be waiting for the lock.
	go func(old *terminal) { _ = old.master.Close() }(h.pty)
	h.pty = next
	h.report.LeftOut = append(slices.Clone(h.report.LeftOut), addition.Words[0])
	h.spec.Additions, h.complaint = slices.Delete(h.spec.Additions, rejected, rejected+1), nil

	h.watch.term.ForgetSignals()
	h.watch.follow(h.launched, time.Now())
	h.startForeground()
	h.output([]byte(freshScreen))
	return true
}
