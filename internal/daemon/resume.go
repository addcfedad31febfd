package daemon

import (
	"cmp"
	"os"
	"slices"

	"agentd/internal/agent"
	"agentd/internal/git/gitplace"
	"agentd/internal/git/worktree"
	"agentd/rpc"
	"agentd/store"
)

// resumption is a request for an agent's next run.
type resumption struct {
	env   rpc.Env
	force bool
	// session is nil for a run that starts afresh.
	session *rpc.Transcript
	hadTurn bool
}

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
		return d.takeOver(c, found, resumption{env: env, force: params.Force})
	}
	r, err := d.managed(found.ID)
	if err != nil {
		return rpc.Agent{}, err
	}
	end, err := r.beginChange(func(s *agent.Snapshot) error {
		if s.Agent.Process != rpc.ProcessExited || s.Changing {
			return rpc.Errorf(rpc.CodeRefused, "running", "%s is still running; only an exited agent can be resumed", found.Name)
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
		return rpc.Agent{}, unresumable(run.Record, "no transcript of it was found; agentd trace shows where agentd looked")
	}
	next := resumption{env: env, force: params.Force, hadTurn: run.HadTurn}
	// A conversation that never had a prompt has no file, and starts afresh.
	if _, err := os.Stat(run.Session.Path); run.HadTurn || err == nil {
		next.session = &run.Session
	}
	return d.relaunch(c, run.Record, next)
}

func unresumable(record store.Agent, why string) error {
	return rpc.Errorf(rpc.CodeRefused, "noConversation", "the conversation of %s cannot be resumed: %s", record.Name, why)
}

// takeOver makes an observed session a managed agent.
func (d *daemon) takeOver(c *call, observed rpc.Agent, next resumption) (rpc.Agent, error) {
	cfg, _ := d.settings.current()
	launch, err := resolveLaunch(nil, observed.Kind, cfg, d.settings.clis())
	if err != nil || observed.Sidechain || observed.Transcript == nil {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "notResumable", "%s is not a session that a CLI can resume", observed.Name)
	}
	launch.Cwd, launch.ObservedID = observed.Cwd, observed.ID
	// A second takeover of the same session meets this name.
	name, release, err := d.reserveName(observed.Name, launch)
	if err != nil {
		return rpc.Agent{}, err
	}
	defer release()
	record := store.Agent{ID: newID("a-"), Name: name, Launch: launch, CreatedAt: now()}
	if observed.Turn.Ended() {
		record.State.Turn = observed.Turn
	}
	next.session, next.hadTurn = observed.Transcript, observed.Turn != rpc.TurnNone
	return d.relaunch(c, record, next)
}

func (d *daemon) relaunch(c *call, record store.Agent, next resumption) (rpc.Agent, error) {
	if record.Launch.Cwd == "" {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "notResumable", "the transcript of %s does not say in which directory it ran", record.Name)
	}
	dir := cmp.Or(record.State.Dir, record.Launch.Cwd)
	if next.session != nil {
		if err := d.checkUnused(record, next.session.SessionID, cmp.Or(elsewhere(dir, ""), dir), next.force); err != nil {
			return rpc.Agent{}, err
		}
	}
	for _, needed := range slices.Compact([]string{record.Launch.Cwd, dir}) {
		release, err := d.reopenWorktree(c, record, needed, next.env)
		if err != nil {
			return rpc.Agent{}, err
		}
		defer release()
		if _, err := realDir(needed); err != nil {
			return rpc.Agent{}, err
		}
	}
	record.Launch.Cwd = elsewhere(record.Launch.Cwd, "")
	// As at the start, a variable of git's must not lead the agent out of its worktree.
	if gitplace.Of(dir).Linked {
		next.env = worktree.Env(next.env)
	}
	r, err := d.prepareResumed(record, next)
	if err != nil {
		return rpc.Agent{}, err
	}
	return d.spawn(r, "")
}

// prepareResumed is prepare, with the variables that make the CLI find the session.
func (d *daemon) prepareResumed(record store.Agent, next resumption) (*run, error) {
	if next.session == nil || next.session.Path == "" || d.looksIn(next.session.Path, record, next.env) {
		return d.prepare(record, next)
	}
	path := next.session.Path
	// The person may have moved the CLI's whole folder, and named its new place.
	if _, gone := os.Stat(path); gone != nil {
		if r, err := d.prepare(record, next); err == nil {
			return r, nil
		}
	}
	if env := d.envFor(path, record, next.env); env != nil {
		next.env = env
		return d.prepare(record, next)
	}
	r, err := d.prepare(record, next)
	// A CLI that is given the file's path need not look for it.
	if err == nil && spelledUnder(path, r.record.State.Roots) == "" && (spelledUnder(path, record.State.Roots) != "" || d.variablesFor(path, record) != nil) {
		return nil, d.otherRoots(path, record)
	}
	return r, err
}
