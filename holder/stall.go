package holder

import (
	"time"

	"golang.org/x/sys/unix"

	"agentd/aca"
	"agentd/internal/system/proc"
	"agentd/rpc"
)

// A CLI that is stopped, swapped out or stuck in its own work keeps its last screen, and acts on
// all that was typed meanwhile when it wakes. So nothing of ours goes behind input that it has
// not taken, and no time limit on its reaction runs until it has.

const stallWhy = "the program does not read its input"

var errStalled error = rpc.Errorf(rpc.CodeRefused, "notReading", "%s, so nothing was typed; try again when it has woken", stallWhy)

// errActsLater is for input that has been typed, and that the CLI has yet to take.
func errActsLater(what string) error {
	return rpc.Errorf(rpc.CodeFailed, "noEffect", "%s; it will get %s when it wakes, so do not repeat this", stallWhy, what)
}

// readable uses select, since poll does not work on terminals on macOS. On Linux it also counts
// what is still on its way through the kernel, which FIONREAD does not.
func readable(fd int) bool {
	const setSize = 1024
	for fd < setSize {
		var set unix.FdSet
		set.Set(fd)
		if n, err := unix.Select(fd+1, &set, nil, nil, &unix.Timeval{}); err != unix.EINTR {
			return n > 0
		}
	}
	return false
}

// hasUnreadInput opens the agent's side only for a moment: held open, it would hide the agent's end.
func (t *terminal) hasUnreadInput() bool {
	if _, waiting := t.progress(); waiting > 0 {
		return true
	}
	fd, err := unix.Open(t.name, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(fd) }()
	return readable(fd)
}

// listens reports whether the CLI has taken all its input. Having read it is not enough while
// it has drawn nothing since, and is stopped or still at work.
func (h *holder) listens() bool {
	if h.pty.hasUnreadInput() {
		return false
	}
	return h.watch.lastOutput.After(h.keyboard.wroteAt) || (!h.isStopped() && !h.isBusy())
}

func (h *holder) isStopped() bool {
	return anyInGroup(h.foreground.pid, h.foreground.group, func(info proc.Info) bool { return info.Stopped && h.readsTerminal(info.PID) })
}

// awaitListening reports whether the CLI takes its input in a moment, and otherwise notes a stall.
func (h *holder) awaitListening() bool {
	return h.awaitListeningOr(func() bool { return false })
}

func (h *holder) awaitListeningOr(done func() bool) bool {
	if h.awaitRead(redrawLimit, done) {
		return true
	}
	h.noteStall()
	return false
}

// awaitRead must look again and again, because no event tells that input has been read.
func (h *holder) awaitRead(limit time.Duration, done func() bool) bool {
	over := func() bool { return done() || h.listens() }
	for pause := 2 * time.Millisecond; pause < limit && !h.stalled && !h.hasExited(); pause *= 2 {
		if h.awaitOnce(pause, over) {
			return true
		}
		h.pty.nudge()
	}
	return over()
}

// noteStall has the agent reported as not ready until it listens again.
func (h *holder) noteStall() {
	if h.stalled || h.hasExited() {
		return
	}
	h.stalled = true
	h.publish()
	go func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		for !h.awaitOnce(redrawLimit, h.listens) && !h.hasExited() {
			h.pty.nudge()
		}
		h.stalled = false
		h.publish()
	}()
}

// awaitEffect is awaitScreen for what our input does. It waits out a stall, however long.
func (h *holder) awaitEffect(limit time.Duration, done func(aca.Reading) bool) bool {
	shows := func() bool { return h.current() && done(h.watch.reading) }
	for !h.hasExited() {
		if !h.awaitListeningOr(shows) {
			h.await(0, func() bool { return !h.stalled || shows() })
		}
		if h.await(limit, shows) {
			return true
		}
		if h.listens() {
			break
		}
	}
	return false
}

// checkListening refuses a request whose keys would lie in wait for the CLI.
func (h *holder) checkListening() error {
	if (!h.awaitListening() || h.isStopped()) && !h.hasExited() {
		return errStalled
	}
	return nil
}
