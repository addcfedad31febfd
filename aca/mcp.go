package aca

import (
	"maps"
	"os"
	"path/filepath"
	"time"

	"agentd/rpc"
)

// MCP is how a CLI gets one more MCP server for one run.
type MCP struct {
	// Add changes what Launch has returned, at a start and at each resume. The user's own servers
	// must stay, and no call may be approved in advance. An error says why this run cannot have the server.
	Add func(Launch, Launched, Server) (Launched, error)
	// CallLimit is how long the CLI, as Add sets it up, waits for one call. The server answers before that.
	CallLimit time.Duration
	// ConnectsLate is true if the CLI takes a prompt before it has its servers' tools. The first message then waits for them.
	ConnectsLate bool
}

// Server is an MCP server on stdio.
type Server struct {
	Name string
	// Command is the program and its arguments.
	Command []string
	// Env is all that it needs of the environment.
	Env rpc.Env
	// Folder is for files that last as long as the run. WriteFile makes it.
	Folder string
}

// Entry returns the server in the form that most CLIs have under mcpServers.
func (s Server) Entry() Table {
	return Table{"command": s.Command[0], "args": s.Command[1:], "env": s.Env}
}

// WriteFile writes a file for this run, and returns its path.
func (s Server) WriteFile(name string, data []byte) (string, error) {
	if err := os.MkdirAll(s.Folder, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(s.Folder, name)
	return path, os.WriteFile(path, data, 0o600)
}

// WithVariable returns the run with one more variable.
func (l Launched) WithVariable(name, value string) Launched {
	env := rpc.Env{}
	maps.Copy(env, l.Env)
	env[name] = value
	l.Env = env
	return l
}
