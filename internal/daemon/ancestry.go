package daemon

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"agentd/internal/agent"
	"agentd/internal/launch"
	"agentd/internal/system/proc"
	"agentd/rpc"
	"agentd/store"
)

// asker is an agent as the client of a connection, to which the guards apply.
type asker struct {
	id string
	// runner is nil for a CLI that agentd does not run. Then name and dir are set.
	runner    *runner
	name, dir string
	project   string
}

func (a *asker) called() string {
	if a.runner == nil {
		return a.name
	}
	return a.runner.shown().Name
}

func (a *asker) depth() int {
	if a.runner == nil {
		return 0
	}
	return a.runner.snapshot.Load().Record.Launch.Depth
}

func (a *asker) started(other *rpc.Agent) bool { return other.HelperOf == a.id }

func (a *asker) sees(other *rpc.Agent) bool {
	return other.Host == "" && (other.Project == a.project || a.started(other))
}

// origin tells whose a connection is. It looks once, at the first request.
type origin struct {
	once  sync.Once
	asker atomic.Pointer[asker]
}

// askerOf returns the guarded agent from below which a request comes, or nil for a person.
func (d *daemon) askerOf(c *call) *asker {
	if c.origin == nil {
		return nil
	}
	c.origin.once.Do(func() {
		if !d.hasGuarded() {
			return
		}
		if r := d.agentAbove(c); r != nil && r.snapshot.Load().Guarded {
			c.origin.asker.Store(d.asAsker(r))
		}
	})
	return c.origin.asker.Load()
}

func (d *daemon) asAsker(r *runner) *asker {
	return &asker{id: r.id, runner: r, project: d.places.of(r.snapshot.Load().Record.Launch.Cwd).Project}
}

// asAgent takes a client's word that it acts for an agent, since that can only lessen its rights. Which agent, it does not say.
func (d *daemon) asAgent(c *call, _ struct{}) (rpc.Caller, error) {
	a := c.asker
	if a == nil {
		var err error
		if r := d.agentAbove(c); r != nil {
			a = d.asAsker(r)
		} else if a, err = d.outsider(c); err != nil {
			return rpc.Caller{}, err
		}
		c.origin.asker.Store(a)
	}
	if r := a.runner; r != nil {
		r.post(func() { r.step(agent.ServerConnected{}) })
	}
	return rpc.Caller{ID: a.id, Name: a.called(), Project: a.project}, nil
}

// outsider stands for the process that started the client, so that its helpers stay its own when it starts the client again.
func (d *daemon) outsider(c *call) (*asker, error) {
	dir, err := c.clientDir("")
	if err != nil {
		return nil, err
	}
	client, err := proc.Stat(c.peer)
	if err != nil {
		return nil, rpc.Errorf(rpc.CodeFailed, "noProcess", "the client's process cannot be read: %v", err)
	}
	parent, _ := proc.Stat(client.Parent)
	command, _ := proc.Args(client.Parent)
	name := "a CLI"
	if cli := d.settings.clis().ByCommand(command); cli != nil {
		name = cli.Name
	}
	return &asker{
		id:   fmt.Sprintf("p-%d-%d", client.Parent, parent.Started.Unix()),
		name: name + " in " + filepath.Base(dir), dir: dir, project: d.places.of(dir).Project,
	}, nil
}

// hasGuarded spares a daemon with no delegation the walk through a client's ancestors.
func (d *daemon) hasGuarded() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range d.agents {
		if r.snapshot.Load().Guarded {
			return true
		}
	}
	return len(d.delegation.spawning) > 0
}

// agentAbove returns the agent whose holder is the client's nearest ancestor, if any.
func (d *daemon) agentAbove(c *call) *runner {
	pid, seen := c.peer, map[int]bool{os.Getpid(): true}
	// A daemon that an agent happened to start lies below that agent, and what it runs is not that agent's.
	for pid > 1 && !seen[pid] {
		seen[pid] = true
		process, err := proc.Stat(pid)
		if err != nil {
			return nil
		}
		if process.Parent == os.Getpid() {
			d.awaitSpawns()
		}
		if r := d.heldBy(process); r != nil {
			return r
		}
		pid = process.Parent
	}
	return nil
}

func (d *daemon) heldBy(process proc.Info) *runner {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range d.agents {
		if s := r.snapshot.Load(); s.HasHolder && isProcess(s.Record.State.Holder, process) {
			return r
		}
	}
	return nil
}

func isProcess(stored store.Process, process proc.Info) bool {
	return stored.PID == process.PID && stored.Started.Equal(process.Started)
}

// noteSpawn covers the time in which a guarded agent runs, and the daemon has yet to hear from its holder.
func (d *daemon) noteSpawn(run *launch.Run) (done func()) {
	if !run.Record.Launch.Guarded() {
		return func() {}
	}
	known := make(chan struct{})
	d.mu.Lock()
	defer d.mu.Unlock()
	d.delegation.spawning[known] = true
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.delegation.spawning, known)
		close(known)
	}
}

func (d *daemon) awaitSpawns() {
	d.mu.Lock()
	pending := slices.Collect(maps.Keys(d.delegation.spawning))
	d.mu.Unlock()
	for _, known := range pending {
		_ = waitFor(d.ctx, 0, known, nil)
	}
}
