package holder

import "golang.org/x/sys/unix"

// nudge tells a program once more that it has input, without adding any. Some, such as Codex 0.164,
// read 1 KiB and then wait for news of more. Setting a terminal's modes, even to what they are,
// wakes its readers.
func (t *terminal) nudge() {
	if !t.hasUnreadInput() {
		return
	}
	if modes, err := unix.IoctlGetTermios(t.fd, unix.TCGETS); err == nil && modes.Lflag&unix.ICANON == 0 {
		_ = unix.IoctlSetTermios(t.fd, unix.TCSETS, modes)
	}
}
