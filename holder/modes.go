package holder

import "golang.org/x/sys/unix"

// echoes reports whether the terminal itself draws what is typed, as it does once a program has left raw mode.
func (t *terminal) echoes() bool {
	modes, err := unix.IoctlGetTermios(t.fd, getModes)
	return err == nil && modes.Lflag&unix.ECHO != 0
}
