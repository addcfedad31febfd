package daemon

import (
	"cmp"
	"os"
	"slices"

	"agentd/internal/agent"
	"agentd/internal/git/gitplace"
	"agentd/internal/git/worktree"
	"agentd/internal/launch"
	"agentd/rpc"
	"agentd/store"
)

func (d *daemon) resume(c *call, params rpc.ResumeParams) (rpc.Agent, error) {
	found, err := d.find(params.Agent)
	if err != nil {
		return rpc.Agent{}, err
	}
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return rpc.Agent{}, err
	}
	if !found.Managed {
		return d.takeOver(c, found, launch.Request{Env: env}, params.Force)
	}
	r, err := d.managed(found.ID)
	if err != nil {
		return rpc.Agent{}, err
	}
	end, err := r.beginChange(func(s *agent.Snapshot) error {
		if s.Agent.Process != rpc.ProcessExited || s.Changing {
			return rpc.Errorf(rpc.CodeRefused, "running", "%s is still running; only an exited agent can be resumed", found.Name)
		}
		if s.Record.State.TakingOver {
			return rpc.Errorf(rpc.CodeRefused, "notResumable", "the handoff to %s failed, so it has no work; remove it with agentd rm %[1]s", found.Name)
		}
		return nil
	})
	if err != nil {
		return rpc.Agent{}, err
	}
	defer end()
	var run agent.NextRun
	if err = r.endHolder(c); err == nil {
		err = r.ask(func() error {
			run = r.agent.NextRun()
			return nil
		})
	}
	if err != nil {
		return rpc.Agent{}, err
	}
	if run.HadTurn && run.Session == (rpc.Transcript{}) {
		return rpc.Agent{}, launch.Unresumable(run.Record, "no transcript of it was found; agentd trace shows where agentd looked")
	}
	next := launch.Request{Env: env, HadTurn: run.HadTurn}
	// A conversation that never had a prompt has no file, and starts afresh.
	if _, err := os.Stat(run.Session.Path); run.HadTurn || err == nil {
		next.Session = &run.Session
	}
	return d.relaunch(c, run.Record, next, params.Force)
}

// takeOver makes an observed session a managed agent.
func (d *daemon) takeOver(c *call, observed rpc.Agent, next launch.Request, force bool) (rpc.Agent, error) {
	what, err := d.launcher().Resolve(nil, observed.Kind)
	if err != nil || observed.Sidechain || observed.Transcript == nil {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "notResumable", "%s is not a session that a CLI can resume", observed.Name)
	}
	what.Cwd, what.ObservedID = observed.Cwd, observed.ID
	// A second takeover of the same session meets this name.
	name, release, err := d.reserveName(observed.Name, defaultName(what, nil))
	if err != nil {
		return rpc.Agent{}, err
	}
	defer release()
	record := store.Agent{ID: newID("a-"), Name: name, Launch: what, CreatedAt: now()}
	if observed.Turn.Ended() {
		record.State.Turn = observed.Turn
	}
	next.Session, next.HadTurn = observed.Transcript, observed.Turn != rpc.TurnNone
	return d.relaunch(c, record, next, force)
}

// relaunch starts an agent's next run, or the first of a session that is taken over. It makes sure that
// nothing else has the session, and makes a worktree again that has gone.
func (d *daemon) relaunch(c *call, record store.Agent, next launch.Request, force bool) (rpc.Agent, error) {
	if record.Launch.Cwd == "" {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "notResumable", "the transcript of %s does not say in which directory it ran", record.Name)
	}
	if err := d.checkSoleWorker(record); err != nil {
		return rpc.Agent{}, err
	}
	record.State.HandedTo = ""
	dir := cmp.Or(record.State.Dir, record.Launch.Cwd)
	if next.Session != nil {
		if err := d.checkUnused(record, next.Session.SessionID, cmp.Or(launch.Elsewhere(dir, ""), dir), force); err != nil {
			return rpc.Agent{}, err
		}
	}
	for _, needed := range slices.Compact([]string{record.Launch.Cwd, dir}) {
		release, err := d.reopenWorktree(c, record, needed, next.Env)
		if err != nil {
			return rpc.Agent{}, err
		}
		defer release()
		if _, err := launch.RealDir(needed); err != nil {
			return rpc.Agent{}, err
		}
	}
	record.Launch.Cwd = launch.Elsewhere(record.Launch.Cwd, "")
	// As at the start, a variable of git's must not lead the agent out of its worktree.
	if gitplace.Of(dir).Linked {
		next.Env = worktree.Env(next.Env)
	}
	r, err := d.launcher().Prepare(record, next)
	if err != nil {
		return rpc.Agent{}, err
	}
	return d.spawn(r, "")
}
