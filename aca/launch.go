package aca

import (
	"path/filepath"

	"agentd/rpc"
)

// Launch is what is known when an agent is started or resumed.
type Launch struct {
	// Program is the path of what will run, and any words before Args. It is empty for a CLI that runs already.
	Program []string
	// Args are the user's arguments, without the program.
	Args []string
	Cwd  string
	Env  rpc.Env
	// Resume is the conversation to go on with, or nil for a first start. Args are then
	// still those of the first start, and what they say about a session or a prompt must go.
	Resume *rpc.Transcript
	// HadTurn is true if that conversation is not empty. No new one may then take its place.
	HadTurn bool
	// Dir is where an earlier run worked, if it left Cwd. This run must work there too.
	Dir string
	// Hook is a command that passes its stdin to ReadStatus. Given "--then" and a shell
	// command, it also runs that with the same input and output.
	Hook []string
	// KnowsContextWindows is true once Hook has heard a ModelID's limit from this build of the CLI.
	// It then adds the limits that it knows to each status that names only the model.
	KnowsContextWindows bool
}

// Launched is how to run the CLI. It never holds a flag that skips permissions.
type Launched struct {
	Args []string
	// Env is added to the agent's environment.
	Env rpc.Env
	// SessionID is the conversation's id, where Args fix it.
	SessionID string
	// Picks is true where Args have the CLI open an earlier conversation that they do not name.
	Picks bool
	// Cwd is where to start the program, if not in Launch.Cwd.
	Cwd string
	// Dir is where the CLI will work, if Args name another directory.
	Dir string
	// Moves is set if the CLI may choose a directory itself.
	Moves Moves
}

// Moves is what shows the directory that a CLI has chosen.
type Moves string

// A CLI either changes its process's directory, or only names one in its transcript.
const (
	MovesProcess Moves = "process"
	MovesSession Moves = "session"
)

// Unresumable is an error that says why the CLI cannot go on with a conversation.
type Unresumable string

func (u Unresumable) Error() string { return string(u) }

// Lost is the error for a conversation whose file has gone.
func (l Launch) Lost() error {
	if l.Resume.Path == "" {
		return Unresumable("the CLI left no transcript of its session " + l.Resume.SessionID)
	}
	return Unresumable("its transcript " + l.Resume.Path + " was deleted, emptied or moved; put it back to go on")
}

// Path returns the absolute form of a path in Args.
func (l Launch) Path(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.Cwd, path)
}

// Above returns the folder that holds the one that lies some levels above a file, if that has
// this name. Above("/a/b/c/file", "b", 2) is "/a".
func Above(path, name string, levels int) string {
	for range levels {
		path = filepath.Dir(path)
	}
	if filepath.Base(path) != name {
		return ""
	}
	return filepath.Dir(path)
}
