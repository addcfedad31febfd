//go:build !likemacos || !linux

package platform

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// MacOS is true where the code takes the paths of macOS.
const MacOS = runtime.GOOS == "darwin"

// TerminalRead is the most that one read takes from a terminal's master.
const TerminalRead = 32 << 10

// WriteTerminal gives a terminal's master as much input as it has room for.
func WriteTerminal(master int, p []byte) (int, error) { return unix.Write(master, p) }
