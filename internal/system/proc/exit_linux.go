package proc

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// OnExit calls exited, from another goroutine, once the process has ended. It fails if there is no
// such process. A call that is already on its way may still come after stop.
func OnExit(pid int, exited func()) (stop func(), err error) {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return nil, fmt.Errorf("watching process %d: %w", pid, err)
	}
	// A descriptor that does not block waits in Go's poller, and so takes no thread.
	err = unix.SetNonblock(fd, true)
	file := os.NewFile(uintptr(fd), "pidfd")
	stop = func() { _ = file.Close() }
	conn, connErr := file.SyscallConn()
	if err = cmp.Or(err, connErr); err != nil {
		stop()
		return nil, fmt.Errorf("watching process %d: %w", pid, err)
	}
	go func() {
		err := conn.Read(readable)
		stop()
		if err == nil {
			exited()
		}
	}()
	return stop, nil
}

func readable(fd uintptr) bool {
	for {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		if !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}
