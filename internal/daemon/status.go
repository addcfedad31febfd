package daemon

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"agentd/holder"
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

func (a *agent) trackStuck() {
	var hold rpc.Hold
	if next := a.queue.next(); next != nil {
		hold = a.holdOn(next, next)
	} else if a.queue.paused() && a.queue.sending == nil && a.verdict.HeldBy != rpc.HoldTurn && a.verdict.HeldBy != rpc.HoldQuestion {
		// A turn that completes would end the pause by itself.
		hold = rpc.HoldPaused
	}
	if hold != a.stuck.hold {
		a.stuck = stuck{hold: hold, since: time.Now()}
	}
	if after, needsPerson := stuckAfter[hold]; needsPerson && a.passed(a.stuck.since.Add(after)) {
		a.stuck.shown = hold
	}
}

// failure says why the latest turn, or the check after it, failed.
func (a *agent) failure() *rpc.Failure {
	if text := a.State.Check.Failure; text != "" {
		return &rpc.Failure{Kind: rpc.FailureOther, Text: text}
	}
	if recorded, ok := a.recordedTurn(); ok && a.State.Turn == rpc.TurnError {
		return &rpc.Failure{Kind: rpc.FailureOther, Text: recorded.Failure}
	}
	return nil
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
