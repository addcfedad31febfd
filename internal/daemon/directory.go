package daemon

import (
	"cmp"
)

// sessionDir returns the directory that the agent's sessions name, even if a wrapper has led its CLI astray.
func (a *agent) sessionDir() string { return cmp.Or(a.State.Dir, a.report.Cwd, a.Launch.Cwd) }

// readDirectory starts afresh for a CLI that a shell or a wrapper has started with these arguments.
func (d *daemon) readDirectory(a *agent, _ []string) {
	a.State.Dir, a.State.Moves = "", ""
}
