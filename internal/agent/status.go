package agent

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
)

// signalled is added to a signal's number for the exit code of a program that it killed.
const signalled = 128

// stuckAfter has the holds that only a person can end, each with how long it must last to count.
// A draft may be a key that is about to be taken back, and an unknown screen is often a redraw.
var stuckAfter = map[rpc.Hold]time.Duration{
	rpc.HoldExited:   0,
	rpc.HoldPaused:   0,
	rpc.HoldDraft:    time.Second,
	rpc.HoldUnknown:  30 * time.Second,
	rpc.HoldStarting: 30 * time.Second,
}

// stuck follows what holds an agent's queue.
type stuck struct {
	hold  rpc.Hold
	since time.Time
	// shown is hold, once that has lasted long enough to need a person.
	shown rpc.Hold
}

func (a *Agent) trackStuck() {
	var hold rpc.Hold
	if view := &a.report.View; a.queue.sending != nil && view.Box == state.BoxAbsent && view.Question == nil {
		// The holder has pasted it, and waits for the box to come back.
		hold = rpc.HoldUnknown
	} else if next := a.queue.front; next != nil {
		hold = a.holdOn(next)
	} else if a.queue.paused() && !a.limit.holds && !a.queue.busy() && a.verdict.HeldBy != rpc.HoldTurn && a.verdict.HeldBy != rpc.HoldQuestion {
		// A turn that completes would end the pause by itself.
		hold = rpc.HoldPaused
	}
	if hold != a.stuck.hold {
		a.stuck = stuck{hold: hold, since: a.now}
	}
	if after, needsPerson := stuckAfter[hold]; needsPerson && a.passed(a.stuck.since.Add(after)) {
		a.stuck.shown = hold
	}
}

// unreadQuestion follows a blocked signal that has no dialog on the screen.
type unreadQuestion struct {
	since time.Time
	// shown is true once no dialog is to be expected any more.
	shown bool
}

// trackUnreadQuestion gives a signalled question time to be drawn, which takes a CLI up to a second or so.
func (a *Agent) trackUnreadQuestion() {
	const drawnWithin = 3 * time.Second
	if a.verdict.Activity != rpc.ActivityWaiting || a.report.View.Question != nil {
		a.unread = unreadQuestion{}
		return
	}
	if a.unread.since.IsZero() {
		a.unread.since = a.now
	}
	a.unread.shown = a.passed(a.unread.since.Add(drawnWithin))
}

func endingOf(report *holder.Report) rpc.Ending {
	switch code := report.ExitCode; {
	case report.Process != rpc.ProcessExited:
		return ""
	case report.Stopped:
		return rpc.EndingStopped
	case code == nil:
		return rpc.EndingLost
	case *code == 0, *code == signalled+int(syscall.SIGINT):
		return rpc.EndingQuit
	case signalOf(rpc.EndingKilled, code) != "":
		return rpc.EndingKilled
	}
	return rpc.EndingCrashed
}

// signalOf names the signal that killed a program.
func signalOf(ending rpc.Ending, code *int) string {
	if ending != rpc.EndingKilled || code == nil || *code <= signalled {
		return ""
	}
	return unix.SignalName(syscall.Signal(*code - signalled))
}
