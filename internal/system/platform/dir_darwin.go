package platform

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// spelling asks as getcwd does. A directory that cannot be opened keeps the spelling that it has.
func spelling(dir string) string {
	fd, err := unix.Open(dir, unix.O_EVTONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return dir
	}
	defer func() { _ = unix.Close(fd) }()
	var path [unix.PathMax]byte
	// FcntlInt would take the address as a number, which a growing stack leaves behind.
	if _, _, errno := unix.Syscall(unix.SYS_FCNTL, uintptr(fd), unix.F_GETPATH, uintptr(unsafe.Pointer(&path))); errno != 0 {
		return dir
	}
	return unix.ByteSliceToString(path[:])
}
