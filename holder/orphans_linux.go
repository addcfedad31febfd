package holder

import (
	"golang.org/x/sys/unix"

	"agentd/internal/system/platform"
)

// adoptOrphans makes the holder the parent of what its agent leaves behind, so that stop finds it.
func adoptOrphans() {
	if !platform.MacOS {
		_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	}
}

// childrenToReap is the pid to wait for: any, as orphans come to the holder.
func childrenToReap(int) int { return -1 }
