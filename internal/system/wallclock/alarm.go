package wallclock

import (
	"sync"
	"time"
)

// lookEvery is how late an alarm may ring after a sleep, where the system does not keep it.
const lookEvery = 15 * time.Second

// Alarm calls ring, on a goroutine of its own, once the wall clock has reached a time. Go's timers count
// only the time for which the machine is awake, and do not follow a clock that is set.
func Alarm(at time.Time, ring func()) (stop func()) {
	if stop, err := systemAlarm(at, ring); err == nil {
		return stop
	}
	return lookingAlarm(at, ring, time.Now, lookEvery)
}

func lookingAlarm(at time.Time, ring func(), now func() time.Time, every time.Duration) (stop func()) {
	stopped := make(chan struct{})
	// Without its monotonic reading, the time is compared by the wall clock.
	at = at.Round(0)
	go func() {
		for left := at.Sub(now()); left > 0; left = at.Sub(now()) {
			select {
			case <-time.After(min(left, every)):
			case <-stopped:
				return
			}
		}
		ring()
	}()
	return sync.OnceFunc(func() { close(stopped) })
}
