package daemon

import (
	"slices"

	"agentd/aca"
)

// readCommand returns what a running CLI's command line says, as far as the process still shows it.
func (d *daemon) readCommand(cli *aca.CLI, command []string, cwd string) aca.Launched {
	own := ownArgs(command, cli, d.settings.clis(), false)
	if cli.Launch == nil || own == 0 || own > len(command) {
		return aca.Launched{}
	}
	launched, _ := cli.Launch(aca.Launch{Args: slices.Clone(command[own:]), Cwd: cwd})
	return launched
}

// elsewhere returns the real path of dir, or "" if that is start or no directory.
func elsewhere(dir, start string) string {
	if real, _ := realDir(dir); real != start {
		return real
	}
	return ""
}
