package daemon

import (
	"cmp"
	"slices"

	"agentd/aca"
	"agentd/internal/worktree"
	"agentd/rpc"
)

// dir returns the directory in which the agent works.
func (a *agent) dir() string {
	if a.report.InShell {
		return a.sessionDir()
	}
	return cmp.Or(a.State.Dir, a.Launch.Cwd)
}

// sessionDir returns the directory that the agent's sessions name, even if a wrapper has led its CLI astray.
func (a *agent) sessionDir() string { return cmp.Or(a.State.Dir, a.report.Cwd, a.Launch.Cwd) }

// astray reports whether the program runs somewhere that neither the person nor its arguments named.
func (a *agent) astray() bool {
	actual := a.report.Cwd
	return actual != "" && actual != a.Launch.Cwd && a.running() && !a.report.InShell && (actual != a.State.Dir || a.moves() == aca.MovesSession)
}

func (a *agent) moves() aca.Moves { return aca.Moves(a.State.Moves) }

// readCommand returns what a running CLI's command line says, as far as the process still shows it.
func (d *daemon) readCommand(cli *aca.CLI, command []string, cwd string) aca.Launched {
	own := ownArgs(command, cli, d.settings.clis(), false)
	if cli.Launch == nil || own == 0 || own > len(command) {
		return aca.Launched{}
	}
	launched, _ := cli.Launch(aca.Launch{Args: slices.Clone(command[own:]), Cwd: cwd})
	return launched
}

// readDirectory starts afresh for a CLI that a shell or a wrapper has started with this command.
func (d *daemon) readDirectory(a *agent, command []string) {
	launched := d.readCommand(a.cli, command, a.report.Cwd)
	a.State.Dir, a.State.Moves = elsewhere(launched.Dir, a.report.Cwd), string(launched.Moves)
}

// elsewhere returns the real path of dir, or "" if that is start or no directory.
func elsewhere(dir, start string) string {
	if real, _ := realDir(dir); real != start {
		return real
	}
	return ""
}

// followDirectory keeps up with a CLI that moves itself, and notes the worktree that the agent is in.
func (d *daemon) followDirectory(a *agent) {
	state, s := &a.State, &a.session
	if a.report.Process == rpc.ProcessShell {
		state.Dir, state.Moves = "", ""
	} else if dir := a.chosenDir(); dir != "" && dir != a.dir() {
		if real, err := realDir(dir); err == nil {
			state.Dir = real
		}
	}
	// A CLI that names no session is bound by its directory.
	if s.follower != nil && s.pid != 0 && s.cwd != a.sessionDir() && a.cli.Transcripts != nil && a.cli.Transcripts.Locate == nil {
		d.follow(a, s.pid)
		s.follower.Hint(a.report.Session, a.report.Status)
	}
	if place := d.places.of(a.dir()); place.Linked && place.Checkout != "" && place != a.noted && !a.changing {
		a.noted = place
		d.noteWorktree(worktree.NoteOf(place))
	}
}

// chosenDir returns the directory that the CLI shows itself to have chosen, or "".
func (a *agent) chosenDir() string {
	switch id := a.session.binding.SessionID; {
	case a.moves() == aca.MovesProcess && a.report.Cwd != a.Launch.Cwd:
		return a.report.Cwd
	case a.moves() != aca.MovesSession || a.astray():
		return ""
	case a.session.Cwd == "" && id != "" && a.running() && a.cli.Directory != nil:
		return a.cli.Directory(a.dir(), id)
	}
	return a.session.Cwd
}
