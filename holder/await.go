package holder

import (
	"time"

	"agentd/aca"
)

// await releases the lock until done holds, and reports false if the agent exits or the
// limit passes first. A limit of zero never passes. The limit is spent in parts, so that a
// freeze of the holder itself, however long, uses up only one of them.
func (h *holder) await(limit time.Duration, done func() bool) bool {
	const parts = 4
	for range parts {
		if h.awaitOnce((limit+parts-1)/parts, done) {
			return true
		}
	}
	return false
}

// awaitOnce is await with a limit that is plain time on the clock.
func (h *holder) awaitOnce(limit time.Duration, done func() bool) bool {
	var timeout <-chan time.Time
	if limit > 0 {
		timer := time.NewTimer(limit)
		defer timer.Stop()
		timeout = timer.C
	}
	for !h.hasExited() {
		if done() {
			return true
		}
		changed := h.changed
		h.mu.Unlock()
		select {
		case <-changed:
			h.mu.Lock()
		case <-timeout:
			h.mu.Lock()
			return !h.hasExited() && done()
		}
	}
	return false
}

// pauseUntil releases the lock until a time.
func (h *holder) pauseUntil(at time.Time) {
	if wait := time.Until(at); wait > 0 {
		h.awaitOnce(wait, func() bool { return false })
	}
}

// awaitScreen is await for a condition on the screen, which is asked only of a current reading.
func (h *holder) awaitScreen(limit time.Duration, done func(aca.Reading) bool) bool {
	return h.await(limit, func() bool { return h.current() && done(h.watch.reading) })
}

// current reports whether the reading is of all that the CLI has drawn. After a freeze of the
// holder, a timer may well come before the output that has piled up.
func (h *holder) current() bool { return h.watch.current() && !readable(h.pty.fd) }
