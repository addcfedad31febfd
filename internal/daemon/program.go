package daemon

import (
	"agentd/internal/agent"
	"agentd/internal/launch"
	"agentd/internal/system/proc"
	"agentd/rpc"
)

// inspectProgram learns from a CLI's process where it works and where it keeps its sessions.
func (r *runner) inspectProgram(e agent.InspectProgram) agent.Input {
	pairs, _ := proc.Environ(e.PID)
	env := rpc.EnvFrom(pairs)
	if len(env) == 0 {
		env = r.d.Env
	}
	command, _ := proc.Args(e.PID)
	launched := r.d.launcher().ReadCommand(e.CLI, command, e.Cwd)
	info, _ := proc.Stat(e.PID)
	return agent.ProgramInspected{
		Roots: e.CLI.Transcripts.Roots(env, command[min(1, len(command)):], e.Cwd),
		Dir:   launch.Elsewhere(launched.Dir, e.Cwd), Moves: launched.Moves, StartedAt: info.Started,
	}
}

// findDirectory returns the real path of the directory that a CLI has moved to, or nil if it has not moved.
func findDirectory(e agent.FindDirectory) agent.Input {
	if e.Dir == "" {
		e.Dir = e.CLI.Directory(e.Current, e.SessionID)
	}
	if dir := launch.Elsewhere(e.Dir, e.Current); dir != "" {
		return agent.DirectoryFound{Dir: dir}
	}
	return nil
}
