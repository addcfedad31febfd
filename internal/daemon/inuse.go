package daemon

import (
	"agentd/rpc"
	"agentd/store"
)

// checkUnused refuses a session that is open elsewhere. Without force, it also refuses one that may be.
func (d *daemon) checkUnused(record store.Agent, sessionID, dir string, force bool) error {
	owner, runs := d.runningCLIs(record, sessionID)
	if owner != "" {
		return rpc.Errorf(rpc.CodeRefused, "inUse", "the session of %s is open in the agent %s; stop that first", record.Name, owner)
	}
	if d.library.InUse(sessionID) {
		return rpc.Errorf(rpc.CodeRefused, "inUse", "the session of %s is still running in its own process; quit that first", record.Name)
	}
	cli := d.settings.cli(record.Launch.Kind)
	if force || cli.Transcripts == nil || cli.Transcripts.Locate != nil && !cli.Transcripts.LocatesLate {
		return nil
	}
	if pid := d.launcher().MayHaveOpen(cli, sessionID, dir, runs); pid != 0 {
		return rpc.Errorf(rpc.CodeRefused, "maybeInUse",
			"the session of %s may be open in %s (pid %d), which does not show what it has open; quit that, or if you know better, use --force",
			record.Name, cli.Name, pid)
	}
	return nil
}

// runningCLIs looks at the other running agents of a kind. It names the one that has the session, and
// returns the process groups of those that are known to have another or none.
func (d *daemon) runningCLIs(record store.Agent, sessionID string) (owner string, groups map[int]bool) {
	groups = map[int]bool{}
	for _, r := range d.runners() {
		s := r.snapshot.Load()
		if r.id == record.ID || s.Agent.Process == rpc.ProcessExited || s.Agent.Process == rpc.ProcessShell || s.Agent.Kind != record.Launch.Kind {
			continue
		}
		bound := sessionOf(&s.Agent)
		if bound == sessionID {
			owner = s.Agent.Name
		}
		// What a person has typed into a shell is not known.
		if bound != "" || !s.InShell && !d.launcher().ReadCommand(s.CLI, s.Record.Launch.Command, s.Record.Launch.Cwd).Picks {
			groups[s.Group] = true
		}
	}
	return owner, groups
}
