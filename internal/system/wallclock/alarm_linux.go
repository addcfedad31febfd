package wallclock

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// systemAlarm has the kernel keep the time, which rings on waking if that has passed.
func systemAlarm(at time.Time, ring func()) (stop func(), err error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_REALTIME, unix.TFD_CLOEXEC|unix.TFD_NONBLOCK)
	if err != nil {
		return nil, err
	}
	timer := os.NewFile(uintptr(fd), "alarm")
	stop = func() { _ = timer.Close() }
	if err := unix.TimerfdSettime(fd, unix.TFD_TIMER_ABSTIME, &unix.ItimerSpec{Value: unix.NsecToTimespec(at.UnixNano())}, nil); err != nil {
		stop()
		return nil, err
	}
	go func() {
		defer stop()
		var expirations [8]byte
		if _, err := timer.Read(expirations[:]); err == nil {
			ring()
		}
	}()
	return stop, nil
}
