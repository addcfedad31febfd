package holder

import (
	"slices"
	"time"

	"agentd/internal/system/proc"
)

const (
	// restLimit is how long one key waits for the CLI to rest, and restPoll how often it looks.
	restLimit = 2 * time.Second
	restPoll  = 3 * time.Millisecond
)

// awaitRest waits until the CLI has nothing left to do. It draws a dialog before it listens for
// the next key, and on a busy machine no fixed pause covers the time between the two.
// It returns false for a CLI that does not rest, for which it is no use to wait again.
func (h *holder) awaitRest() bool {
	for limit := time.Now().Add(restLimit); time.Now().Before(limit) && !h.hasExited(); {
		if !h.isBusy() {
			return true
		}
		h.pauseUntil(time.Now().Add(restPoll))
	}
	return false
}

func (h *holder) isBusy() bool {
	return anyInGroup(h.foreground.pid, h.foreground.group, func(info proc.Info) bool { return proc.Busy(info.PID) })
}

// anyInGroup also looks at children, since a launcher may leave the work to one. A CLI gives its tools groups of their own.
func anyInGroup(pid, group int, holds func(proc.Info) bool) bool {
	info, err := proc.Stat(pid)
	if err != nil || info.Group != group {
		return false
	}
	return holds(info) || slices.ContainsFunc(proc.Children(pid), func(child int) bool { return anyInGroup(child, group, holds) })
}
