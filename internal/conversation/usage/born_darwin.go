package usage

import "golang.org/x/sys/unix"

// born returns when a file was made, in Unix nanoseconds, or 0 if that cannot be read.
func born(path string) int64 {
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil {
		return 0
	}
	return info.Btim.Nano()
}
