// Package proc tells what the operating system knows of other processes, on Linux and macOS.
package proc

import (
	"bytes"
	"strings"
	"time"
)

// Info describes one process.
type Info struct {
	PID, Parent, Group, Session int
	// Started is the same at every call, so it tells a process from a later one with its pid.
	// On Linux it may be up to a second early.
	Started time.Time
	// Zombie marks a process that has ended and that its parent has not collected.
	Zombie bool
	// Stopped marks one that a signal or a debugger has halted.
	Stopped bool
}

// AllOpenFiles returns the paths that each of this user's processes holds open.
func AllOpenFiles() map[int][]string {
	open := map[int][]string{}
	for _, info := range All() {
		open[info.PID] = OpenFiles(info.PID)
	}
	return open
}

// childrenAmongAll finds a process's children the slow way.
func childrenAmongAll(pid int) []int {
	var children []int
	for _, info := range All() {
		if info.Parent == pid && info.PID != pid {
			children = append(children, info.PID)
		}
	}
	return children
}

// splitAtNULs splits strings that each end in a NUL.
func splitAtNULs(data []byte) []string {
	if len(data) == 0 {
		return nil
	}
	return strings.Split(string(bytes.TrimSuffix(data, []byte{0})), "\x00")
}
