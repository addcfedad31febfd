package daemon

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"agentd/internal/agent"
	"agentd/rpc"
)

// delegation is what the guards need beyond the roster and the store. The daemon's lock guards its maps.
type delegation struct {
	// starting has the starter of each helper that is being started, by the helper's id.
	starting map[string]string
	// spawning has a channel for each guarded run whose holder is not known yet.
	spawning map[chan struct{}]bool
	waits    map[*agentWait]bool
	// sending has a mutex for each asker, which makes the count of its messages and the next one a single step.
	sending sync.Map
}

func newDelegation() *delegation {
	return &delegation{starting: map[string]string{}, spawning: map[chan struct{}]bool{}, waits: map[*agentWait]bool{}}
}

// helperEnv is the environment that the person gave the asker, whatever it has made of it since.
// A CLI that was not started to delegate has only that of the client.
func (c *call) helperEnv() (rpc.Env, error) {
	if r := c.asker.runner; r != nil && r.snapshot.Load().Record.Launch.Guarded() {
		if env := r.helperEnv.Load(); env != nil && *env != nil {
			return *env, nil
		}
		return nil, errHolderGone
	}
	return c.clientEnv(nil)
}

func (d *daemon) listKindsFor(c *call, _ rpc.KindListParams) (rpc.KindList, error) {
	env, err := c.helperEnv()
	if err != nil {
		return rpc.KindList{}, err
	}
	return d.launcher().Kinds(env), nil
}

// startHelper takes from the request only what an agent may choose.
func (d *daemon) startHelper(c *call, asked rpc.StartParams) (started rpc.Agent, err error) {
	a := c.asker
	params := rpc.StartParams{Name: asked.Name, Worktree: asked.Worktree, StartedBy: a.id}
	if params.Env, err = c.helperEnv(); err != nil {
		return started, err
	}
	if params.Kind, err = d.helperKind(asked, params.Env); err != nil {
		return started, err
	}
	if params.Cwd, err = d.helperDir(c, asked.Cwd); err != nil {
		return started, err
	}
	if asked.Prompt != "" {
		if err := agent.CheckText(asked.Prompt); err != nil {
			return started, err
		}
		params.Prompt = a.signed(asked.Prompt)
	}
	id := newID("a-")
	release, err := d.reserveHelper(a, id)
	if err != nil {
		return started, err
	}
	defer release()
	started, err = d.startAs(c, id, params)
	if err != nil && rpc.AsError(err).Reason == "untrusted" {
		err = personOnly(a, "agreeing to the commands of the project's .agentd.toml, with agentd trust,")
	}
	return started, err
}

// helperKind returns the kind or profile that is asked for. A command may be only such a name.
func (d *daemon) helperKind(asked rpc.StartParams, env rpc.Env) (string, error) {
	var names, installed []string
	for _, kind := range d.launcher().Kinds(env).Kinds {
		if names = append(names, kind.Kind); kind.Installed {
			installed = append(installed, kind.Kind)
		}
	}
	command := strings.Join(asked.Command, " ")
	kind := cmp.Or(asked.Kind, command)
	if !slices.Contains(names, kind) {
		kind = strings.ToLower(kind)
	}
	if !slices.Contains(names, kind) || len(asked.Command) > 1 || command != "" && !strings.EqualFold(command, kind) {
		return "", rpc.Errorf(rpc.CodeRefused, "notAKind",
			"an agent starts only a kind or a profile, with no command or arguments of its own; these are installed: %s", cmp.Or(strings.Join(installed, ", "), "none"))
	}
	if asked.Worktree != nil && len(asked.Worktree.Setup) > 0 {
		return "", rpc.Errorf(rpc.CodeRefused, "notAKind", "an agent may not choose a worktree's set-up commands; leave them out, and the project's own run")
	}
	return kind, nil
}

// helperDir returns where a helper starts: where its starter works, unless another folder of the project is asked for.
func (d *daemon) helperDir(c *call, asked string) (string, error) {
	a := c.asker
	if asked == "" {
		if asked = a.dir; a.runner != nil {
			asked = a.runner.shown().Cwd
		}
	}
	dir, err := c.clientDir(asked)
	if err == nil && d.places.of(dir).Project != a.project {
		return "", rpc.Errorf(rpc.CodeRefused, "otherProject", "%s is not in your project, %s; an agent starts others only there", dir, a.project)
	}
	return dir, err
}

// reserveHelper counts a helper from now on, so that starts at the same time cannot pass the limit together.
func (d *daemon) reserveHelper(a *asker, id string) (release func(), err error) {
	if a.depth() >= rpc.MaxDepth {
		return nil, rpc.Errorf(rpc.CodeRefused, "tooDeep", "delegation is at most %d deep, and you are a helper's helper; do this work yourself", rpc.MaxDepth)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	running := map[string]bool{}
	for helper, starter := range d.delegation.starting {
		if starter == a.id {
			running[helper] = true
		}
	}
	for _, r := range d.agents {
		if shown := r.shown(); a.started(&shown) && shown.Process != rpc.ProcessExited {
			running[r.id] = true
		}
	}
	if len(running) >= rpc.MaxHelpers {
		return nil, rpc.Errorf(rpc.CodeRefused, "tooManyHelpers",
			"you have the limit of %d running agents; give the work to one of them, or stop one that is done", rpc.MaxHelpers)
	}
	d.delegation.starting[id] = a.id
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.delegation.starting, id)
	}, nil
}
