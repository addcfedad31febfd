package daemon

import (
	"cmp"

	"agentd/aca"
	"agentd/internal/agent"
	"agentd/internal/git/worktree"
	"agentd/internal/launch"
	"agentd/rpc"
	"agentd/store"
)

func (d *daemon) start(c *call, params rpc.StartParams) (rpc.Agent, error) {
	return d.startAs(c, newID("a-"), params)
}

// startAs starts an agent under an id that the caller has chosen, so that a plan or a guard can note it beforehand.
func (d *daemon) startAs(c *call, id string, params rpc.StartParams) (rpc.Agent, error) {
	if _, err := d.settings.current(); err != nil {
		return rpc.Agent{}, err
	}
	what, err := d.launcher().Resolve(params.Command, params.Kind)
	if err != nil {
		return rpc.Agent{}, err
	}
	what.Delegate = what.Delegate || params.Delegate
	if c.asker != nil {
		what.HelperOf, what.Depth = c.asker.id, c.asker.depth()+1
	}
	if what.Cwd, err = c.clientDir(params.Cwd); err != nil {
		return rpc.Agent{}, err
	}
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return rpc.Agent{}, err
	}
	if err := checkStart(d.settings.cli(what.Kind), params); err != nil {
		return rpc.Agent{}, err
	}
	name, release, err := d.reserveName(params.Name, defaultName(what, params.Worktree))
	if err != nil {
		return rpc.Agent{}, err
	}
	defer release()
	if params.Worktree != nil {
		dir, leave, err := d.openWorktree(c, name, what, env, *params.Worktree)
		if err != nil {
			return rpc.Agent{}, err
		}
		defer leave()
		what.Cwd, env = dir, worktree.Env(env)
	}
	r, err := d.launcher().Prepare(store.Agent{ID: id, Name: name, Launch: what, CreatedAt: now(), StartedBy: params.StartedBy}, launch.Request{Env: env})
	if err != nil {
		return rpc.Agent{}, err
	}
	r.Spec.Cols, r.Spec.Rows = cmp.Or(params.Cols, r.Spec.Cols), cmp.Or(params.Rows, r.Spec.Rows)
	return d.spawn(r, params.Prompt)
}

func checkStart(cli *aca.CLI, params rpc.StartParams) error {
	if params.Cols < 0 || params.Cols > rpc.MaxCols || params.Rows < 0 || params.Rows > rpc.MaxRows {
		return rpc.Errorf(rpc.CodeInvalidParams, "badSize",
			"a terminal of %d by %d cells is past the limit of 1,000 by 500", params.Cols, params.Rows)
	}
	if params.Prompt == "" {
		return nil
	}
	return agent.CheckMessage(cli, rpc.SendParams{Text: params.Prompt, When: rpc.WhenReady})
}

func (d *daemon) listKinds(c *call, params rpc.KindListParams) (rpc.KindList, error) {
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return rpc.KindList{}, err
	}
	return d.launcher().Kinds(env), nil
}
