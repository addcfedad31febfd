package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/config"
	"agentd/internal/daemon/plan"
	"agentd/rpc"
	"agentd/store"
)

func (d *daemon) runPlan(c *call, params rpc.PlanRunParams) (rpc.Plan, error) {
	if params.File == "" {
		return rpc.Plan{}, rpc.Errorf(rpc.CodeInvalidParams, "noFile", "give the plan's path as the param file")
	}
	if _, err := d.settings.current(); err != nil {
		return rpc.Plan{}, err
	}
	cwd, err := c.clientDir(params.Cwd)
	if err != nil {
		return rpc.Plan{}, err
	}
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return rpc.Plan{}, err
	}
	file := realFile(cwd, params.File)
	// Reading anything but a regular file could block for ever.
	if info, err := os.Stat(file); params.Text == "" && (err != nil || !info.Mode().IsRegular()) {
		return rpc.Plan{}, rpc.Errorf(rpc.CodeNotFound, "noFile", "there is no plan file %s", file)
	}
	parsed, err := plan.Parse(file, params.Text, func(task store.TaskSpec) (string, error) { return d.vetTask(c, task, cwd, env) })
	if err != nil {
		return rpc.Plan{}, cmp.Or(c.Err(), err)
	}
	if err := d.vetTrust(cwd, parsed.Tasks); err != nil {
		return rpc.Plan{}, err
	}
	parsed.Cwd = cwd
	return d.plans.Run(parsed, env, params.Again)
}

// realFile gives a file one name, however it was reached.
func realFile(dir, file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	if strings.HasPrefix(file, "/dev/") {
		return file // such as the client's stdin, which is not the daemon's
	}
	real, _ := filepath.EvalSymlinks(file)
	return cmp.Or(real, filepath.Clean(file))
}

// vetTask makes the checks of a start, and names the key that fails one.
func (d *daemon) vetTask(ctx context.Context, task store.TaskSpec, cwd string, env rpc.Env) (key string, err error) {
	if err := checkName(task.Name); err != nil {
		return "name", err
	}
	cfg, _ := d.settings.current()
	launch, err := d.launcher().Resolve(nil, task.Kind)
	if launch.Cwd = cwd; err == nil {
		err = d.launcher().CheckProgram(launch, env)
	} else if launch.Profile == "" {
		err = fmt.Errorf("there is no kind or profile %.40q to start; use one of %s, or add [agents.NAME] to config.toml",
			task.Kind, strings.Join(startable(cfg, d.settings.clis()), ", "))
	}
	if err != nil {
		return "agent", err
	}
	if err := checkStart(d.settings.cli(launch.Kind), rpc.StartParams{Prompt: task.Prompt}); err != nil {
		return "prompt", err
	}
	if task.Worktree.Branch == "" {
		return "", nil
	}
	git, err := clientGit(cwd, env)
	if err == nil {
		err = git.Vet(ctx, task.Worktree)
	}
	if err != nil && rpc.AsError(err).Reason == "invalidBase" {
		return "base", err
	}
	return "worktree", err
}

// startable names the kinds and profiles that need no command beside them.
func startable(cfg *config.Config, clis aca.Set) []string {
	names := slices.Collect(maps.Keys(cfg.Agents))
	for _, cli := range clis {
		if len(cli.Programs) > 0 {
			names = append(names, cli.Kind)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// planName returns the name of a plan, with a file's path made real.
func (c *call) planName(name string) string {
	if dir, err := c.clientDir(""); err == nil && (strings.Contains(name, "/") || strings.EqualFold(filepath.Ext(name), ".toml")) {
		return realFile(dir, name)
	}
	return name
}

func (d *daemon) resumePlan(c *call, params rpc.PlanResumeParams) (rpc.Plan, error) {
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return rpc.Plan{}, err
	}
	return d.plans.Resume(c.planName(params.Plan), env)
}

func (d *daemon) listPlans(*call, struct{}) (rpc.PlanList, error) {
	return rpc.PlanList{Plans: d.plans.List()}, nil
}

func (d *daemon) getPlan(c *call, params rpc.PlanParams) (rpc.Plan, error) {
	return d.plans.Get(c.planName(params.Plan))
}

func (d *daemon) waitForPlan(c *call, params rpc.PlanWaitParams) (rpc.Plan, error) {
	limit, err := timeoutOf(params.TimeoutMs)
	if err != nil {
		return rpc.Plan{}, err
	}
	ctx := c.Context
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	found, err := d.plans.Wait(ctx, c.planName(params.Plan), params.After)
	if errors.Is(err, context.DeadlineExceeded) {
		err = rpc.Errorf(rpc.CodeTimeout, "timeout", "timed out: the plan %s is still running", found.Name)
	}
	return found, err
}

func (d *daemon) stopPlan(c *call, params rpc.PlanParams) (rpc.Plan, error) {
	return d.plans.Stop(c, c.planName(params.Plan))
}
