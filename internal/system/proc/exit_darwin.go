package proc

import (
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sys/unix"
)

// OnExit calls exited, from another goroutine, once the process has ended. It fails if there is no
// such process. A call that is already on its way may still come after stop.
func OnExit(pid int, exited func()) (stop func(), err error) {
	queue, err := unix.Kqueue()
	if err != nil {
		return nil, fmt.Errorf("watching process %d: %w", pid, err)
	}
	_, err = unix.Kevent(queue, []unix.Kevent_t{
		{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD},
		{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT},
	}, nil, nil)
	if err != nil {
		_ = unix.Close(queue)
		return nil, fmt.Errorf("watching process %d: %w", pid, err)
	}
	// Whoever comes first uses up once, so stop never touches a queue that has been closed.
	var once sync.Once
	go func() {
		events := make([]unix.Kevent_t, 1)
		n, err := unix.Kevent(queue, nil, events, nil)
		for errors.Is(err, unix.EINTR) {
			n, err = unix.Kevent(queue, nil, events, nil)
		}
		once.Do(func() {})
		_ = unix.Close(queue)
		if n == 1 && events[0].Filter == unix.EVFILT_PROC {
			exited()
		}
	}()
	return func() {
		once.Do(func() {
			_, _ = unix.Kevent(queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
		})
	}, nil
}
