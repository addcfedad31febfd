//go:build likemacos && linux

package platform

import "golang.org/x/sys/unix"

// MacOS is true where the code takes the paths of macOS.
const MacOS = true

// TerminalRead is the most that one read takes from a terminal's master: TTYCLSIZE in xnu.
const TerminalRead = 1024

// maxUnread is how much input xnu's ptcwrite lets wait for the program: TTYHOG - 2.
const maxUnread = 1022

// WriteTerminal gives a terminal's master as much input as one on macOS would have room for.
// Linux wakes a waiting writer whenever the program has read all that there was.
func WriteTerminal(master int, p []byte) (int, error) {
	slave, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(master), unix.TIOCGPTPEER, unix.O_RDONLY|unix.O_NOCTTY|unix.O_CLOEXEC)
	if errno != 0 {
		return -1, errno
	}
	defer func() { _ = unix.Close(int(slave)) }()
	// A poll makes the kernel count what was written a moment ago.
	_, _ = unix.Poll([]unix.PollFd{{Fd: int32(slave), Events: unix.POLLIN}}, 0)
	unread, err := unix.IoctlGetUint32(int(slave), unix.TIOCINQ)
	if err != nil {
		return -1, err
	}
	if unread >= maxUnread {
		return -1, unix.EAGAIN
	}
	return unix.Write(master, p[:min(len(p), maxUnread-int(unread))])
}
