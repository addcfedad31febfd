package agent

import "time"

const (
	// A step that comes this long after it was due shows that the daemon did not run, as when it was swapped out.
	lateAfter = 500 * time.Millisecond
	// catchUpWithin is how long the daemon then gets to read the news that has piled up.
	catchUpWithin = 2 * time.Second
)

// clock is the time of the present step, and the earliest later time that the step waits for.
type clock struct {
	now, due time.Time
	// alarm is the earliest time on the wall clock that the step waits for.
	alarm time.Time
	// The daemon did not run from asleepFrom on. A time that has come since then is put off until awakeAt,
	// because the news that was waited for may have arrived and lie unread.
	asleepFrom, awakeAt time.Time
}

// advance begins a step, and notices if the daemon has not run for a while.
func (c *clock) advance(now time.Time) {
	if !c.due.IsZero() && now.Sub(c.due) > lateAfter {
		c.asleepFrom, c.awakeAt = c.due, now.Add(catchUpWithin)
	}
	c.now, c.due, c.alarm = now, time.Time{}, time.Time{}
}

// passed reports whether a time has come, and otherwise asks for a step then.
func (c *clock) passed(at time.Time) bool {
	if !at.Before(c.asleepFrom) && at.Before(c.awakeAt) {
		at = c.awakeAt
	}
	if !c.now.Before(at) {
		return true
	}
	if c.due.IsZero() || at.Before(c.due) {
		c.due = at
	}
	return false
}

// reached is like passed, but for a time on the wall clock, which comes even while the machine sleeps.
func (c *clock) reached(at time.Time) bool {
	if at = at.Round(0); c.now.Before(at) && (c.alarm.IsZero() || at.Before(c.alarm)) {
		c.alarm = at
	}
	return c.passed(at)
}

// Alarm returns the time of day at which the latest step wants a Tick, or the zero time.
func (c *clock) Alarm() time.Time { return c.alarm }

// stamp is now at the precision that the store keeps, so that it compares the same after a restart.
func (c *clock) stamp() time.Time { return c.now.UTC().Truncate(time.Microsecond) }
