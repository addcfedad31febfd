package daemon

import "time"

// overslept is the latest time in which the daemon did not run, as when it was swapped out. The
// limits that ended then are put off, since the news that they waited for may lie unread.
type overslept struct{ from, until time.Time }

// check notices a refresh that comes well after it was due.
func (o *overslept) check(due, now time.Time) {
	const late, catchUpWithin = 500 * time.Millisecond, 2 * time.Second
	if !due.IsZero() && now.Sub(due) > late {
		o.from, o.until = due, now.Add(catchUpWithin)
	}
}

func (o *overslept) putOff(at time.Time) time.Time {
	if !at.Before(o.from) && at.Before(o.until) {
		return o.until
	}
	return at
}
