package daemon

import (
	"path/filepath"
	"slices"

	"agentd/internal/config/project"
	"agentd/rpc"
	"agentd/store"
)

func (d *daemon) trust() project.Trust { return project.Trust(filepath.Join(d.Paths.State, "trusted")) }

func (d *daemon) projectDir(c *call, agent, cwd string) (string, error) {
	if agent == "" {
		return c.clientDir(cwd)
	}
	if r, err := d.managed(agent); err == nil {
		return r.snapshot.Load().WorktreeDir, nil
	}
	observed, err := d.find(agent)
	return observed.Cwd, err
}

func (d *daemon) getProject(c *call, params rpc.ProjectParams) (rpc.Project, error) {
	dir, err := d.projectDir(c, params.Agent, params.Cwd)
	if err != nil {
		return rpc.Project{}, err
	}
	return d.trust().Read(dir)
}

func (d *daemon) trustProject(c *call, params rpc.TrustParams) (rpc.Project, error) {
	dir, err := d.projectDir(c, params.Agent, params.Cwd)
	if err != nil {
		return rpc.Project{}, err
	}
	settings, err := project.Read(dir)
	if params.Revoke {
		err = d.trust().Revoke(settings)
	} else if err == nil {
		err = d.trust().Grant(settings, params.Digest)
	}
	if err != nil {
		return rpc.Project{}, err
	}
	return d.trust().Read(dir)
}

// withProjectSetup gives a worktree that has no set-up of its own the project's, if that is trusted.
func (d *daemon) withProjectSetup(dir string, want rpc.Worktree) (rpc.Worktree, error) {
	settings, err := d.trust().Read(dir)
	if err != nil || len(want.Setup) > 0 || len(settings.Setup) == 0 {
		return want, err
	}
	want.Setup = settings.Setup
	return want, project.Require(settings)
}

// vetTrust refuses a plan, before any of it starts, if a task would run a command of the project that is not trusted.
func (d *daemon) vetTrust(dir string, tasks []store.Task) error {
	if !slices.ContainsFunc(tasks, func(t store.Task) bool { return t.Spec.Worktree.Branch != "" }) {
		return nil
	}
	settings, err := d.trust().Read(dir)
	for _, task := range tasks {
		setsUp := task.Spec.Worktree.Branch != "" && len(task.Spec.Worktree.Setup) == 0 && len(settings.Setup) > 0
		if checks := task.Spec.Land && task.Spec.Check == "" && settings.Check != ""; setsUp || checks {
			return project.Require(settings)
		}
	}
	return err
}
