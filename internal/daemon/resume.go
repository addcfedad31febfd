package daemon

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/aca"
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
		return d.takeOver(c, found, env)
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
	resumable := a.session.kind == record.Launch.Kind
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
	// A conversation that never had a prompt has no file, and starts afresh.
	if _, err := os.Stat(binding.Path); err != nil || !resumable {
		return d.relaunch(c, record, env, nil)
	}
	return d.relaunch(c, record, env, &binding)
}

// takeOver makes an observed session a managed agent.
func (d *daemon) takeOver(c *call, observed rpc.Agent, env rpc.Env) (rpc.Agent, error) {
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
	return d.relaunch(c, record, env, observed.Transcript)
}

func (d *daemon) relaunch(c *call, record store.Agent, env rpc.Env, session *rpc.Transcript) (rpc.Agent, error) {
	if session != nil && d.library.InUse(session.SessionID) {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "inUse", "the session of %s is still running in its own process; quit that first", record.Name)
	}
	if record.Launch.Cwd == "" {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "notResumable", "the transcript of %s does not say in which directory it ran", record.Name)
	}
	release, err := d.reopenWorktree(c, record, record.Launch.Cwd, env)
	if err != nil {
		return rpc.Agent{}, err
	}
	defer release()
	if record.Launch.Cwd, err = realDir(record.Launch.Cwd); err != nil {
		return rpc.Agent{}, err
	}
	r, err := d.prepare(record, env, session)
	if err != nil {
		return rpc.Agent{}, err
	}
	if session != nil && !isUnder(session.Path, r.record.State.Roots) && isUnder(session.Path, record.State.Roots) {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "otherRoots",
			"the conversation of %s is %s, where this environment does not make the CLI look; resume it with the variables that it was started with",
			record.Name, session.Path)
	}
	return d.launch(r, "")
}

func isUnder(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		real, _ := filepath.EvalSymlinks(root)
		return strings.HasPrefix(path, root+"/") || strings.HasPrefix(path, cmp.Or(real, root)+"/")
	})
}
