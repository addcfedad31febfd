package launch

import (
	"slices"

	"agentd/aca"
	"agentd/internal/system/proc"
)

// ReadCommand returns what a running CLI's command line says, as far as the process still shows it.
func (l Launcher) ReadCommand(cli *aca.CLI, command []string, cwd string) aca.Launched {
	own := l.ownArgs(command, cli, false)
	if cli.Launch == nil || own == 0 || own > len(command) {
		return aca.Launched{}
	}
	launched, _ := cli.Launch(aca.Launch{Args: slices.Clone(command[own:]), Cwd: cwd})
	return launched
}

// MayHaveOpen returns a process of the CLI, outside some groups and their sessions, that works in dir or was told to open the session.
func (l Launcher) MayHaveOpen(cli *aca.CLI, sessionID, dir string, apartFrom map[int]bool) (pid int) {
	for _, process := range proc.All() {
		command, _ := proc.Args(process.PID)
		if process.Zombie || apartFrom[process.Group] || apartFrom[process.Session] || l.CLIs.ByCommand(command) != cli {
			continue
		}
		if cwd, _ := proc.Cwd(process.PID); cwd == dir || l.ReadCommand(cli, command, cwd).SessionID == sessionID {
			return process.PID
		}
	}
	return 0
}
