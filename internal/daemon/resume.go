package daemon

import (
	"cmp"
	"os"
	"slices"

	"agentd/aca"
	"agentd/internal/gitplace"
	"agentd/internal/worktree"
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
	a, err := d.lockManaged(found.ID)
	if err != nil {
		return rpc.Agent{}, err
	}
	if a.report.Process != rpc.ProcessExited || a.changing {
		d.mu.Unlock()
		return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "running", "%s is still running; only an exited agent can be resumed", found.Name)
	}
	a.changing = true
	err = d.endHolder(c, a)
	record, binding, inShell := a.Agent, a.session.binding, a.report.InShell
	if !inShell && record.Launch.Kind == aca.Generic && binding.Path != "" {
		// A wrapper's CLI has shown what it is.
		record.Launch.Kind = a.session.kind
	}
	resumable := a.session.kind == record.Launch.Kind && d.settings.cli(record.Launch.Kind).Transcripts != nil
	next := resumption{env: env, force: params.Force, hadTurn: resumable && a.hadTurn()}
	d.mu.Unlock()
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		a.changing = false
		d.refresh(a)
	}()
	if err != nil {
		return rpc.Agent{}, err
	}
	if inShell {
		record.State.Dir = ""
	}
	if next.hadTurn && binding == (rpc.Transcript{}) {
		return rpc.Agent{}, unresumable(record, "no transcript of it was found; agentd trace shows where agentd looked")
	}
	// A conversation that never had a prompt has no file, and starts afresh.
	if _, err := os.Stat(binding.Path); next.hadTurn || resumable && err == nil {
		next.session = &binding
	}
	return d.relaunch(c, record, next)
}

// hadTurn reports whether the agent's latest conversation had a turn, even if its transcript has gone.
func (a *agent) hadTurn() bool {
	if id := a.session.binding.SessionID; id != "" && id == a.State.Prompted {
		return true
	}
	// After /clear, the agent's last turn may be an earlier conversation's.
	return len(a.session.earlier) == 0 && (a.State.Turn == rpc.TurnRunning || a.State.Turn.Ended())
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
	return d.launch(r, "")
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
