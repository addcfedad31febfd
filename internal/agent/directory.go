package agent

import (
	"cmp"

	"agentd/aca"
	"agentd/rpc"
)

// dir returns the directory in which the agent works.
func (a *Agent) dir() string {
	if a.report.InShell {
		return a.sessionDir()
	}
	return cmp.Or(a.record.State.Dir, a.record.Launch.Cwd)
}

// sessionDir returns the directory that the agent's sessions name, even if a wrapper has led its CLI astray.
func (a *Agent) sessionDir() string {
	return cmp.Or(a.record.State.Dir, a.report.Cwd, a.record.Launch.Cwd)
}

// worktreeDir returns a directory in the worktree that goes with the agent. For a shell that is where it
// was started, since a person may have gone anywhere in it since.
func (a *Agent) worktreeDir() string {
	if a.report.InShell {
		return a.record.Launch.Cwd
	}
	return a.dir()
}

// astray reports whether the program runs somewhere that neither the person nor its arguments named.
func (a *Agent) astray() bool {
	actual := a.report.Cwd
	return actual != "" && actual != a.record.Launch.Cwd && a.running() && !a.report.InShell &&
		(actual != a.record.State.Dir || a.moves() == aca.MovesSession)
}

// moves says what tells where the CLI works, if its arguments move it: its process or its session.
func (a *Agent) moves() aca.Moves { return aca.Moves(a.record.State.Moves) }

func (in DirectoryFound) apply(a *Agent) { a.record.State.Dir = in.Dir }

// followDirectory keeps up with a CLI that moves itself.
func (a *Agent) followDirectory() {
	s, find := &a.session, FindDirectory{CLI: a.cli, Current: a.dir()}
	switch {
	case a.report.Process == rpc.ProcessShell:
		a.record.State.Dir, a.record.State.Moves = "", ""
	case a.moves() == aca.MovesProcess && a.report.Cwd != a.record.Launch.Cwd:
		find.Dir = a.report.Cwd
	case a.moves() != aca.MovesSession || a.astray():
		// Its session has nothing to say on where it works.
	case s.Cwd == "" && a.running() && a.cli.Directory != nil:
		find.SessionID = s.binding.SessionID
	default:
		find.Dir = s.Cwd
	}
	if find.SessionID != "" || (find.Dir != "" && find.Dir != find.Current) {
		a.emit(find)
	}
	// A CLI that names no session is bound by its directory.
	if s.followed && s.pid != 0 && s.cwd != a.sessionDir() && a.cli.Transcripts != nil && a.cli.Transcripts.Locate == nil {
		a.follow(s.pid)
	}
}
