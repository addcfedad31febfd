package daemon

import (
	"cmp"
	"os"
	"time"

	"agentd/holder"
	"agentd/internal/agent"
	"agentd/internal/launch"
	"agentd/rpc"
)

// startWithin is how long a new holder may take to start its program, and again to answer.
const startWithin = 30 * time.Second

// launcher works out runs under the last good config.
func (d *daemon) launcher() launch.Launcher {
	cfg, _ := d.settings.current()
	return launch.Launcher{State: d.Paths.State, Config: cfg, CLIs: d.settings.clis(), Binary: d.Binary, ServerEnv: d.Paths.Variables(), Files: d.files, Now: now}
}

// spawn starts a run's holder, and returns once the daemon has heard from it.
func (d *daemon) spawn(run *launch.Run, prompt string) (rpc.Agent, error) {
	defer d.noteSpawn(run)()
	process, err := d.spawnHolder(run)
	if err != nil {
		run.Spec.Files.RemoveExtras()
		return rpc.Agent{}, rpc.Errorf(rpc.CodeFailed, "notStarted", "%s did not start: %v", run.Spec.Args[0], err)
	}
	r := d.runnerOf(run.Record.ID)
	isNew := r == nil
	if isNew {
		r = d.newRunner(run.Record)
	}
	var connected <-chan struct{}
	err = r.ask(func() error {
		if err := r.register(run, prompt); err != nil {
			r.removed = isNew
			return err
		}
		// Waiting for the process only after its end spares a thread for each holder.
		connected = r.connect(func() { _, _ = process.Wait() })
		return nil
	})
	if err != nil {
		d.discard(run, process)
		return rpc.Agent{}, err
	}
	// A holder that is slow to answer leaves the agent listed as starting.
	_ = waitFor(d.ctx, startWithin, connected, nil)
	d.Log.Info("agent started", "agent", r.id, "kind", run.Record.Launch.Kind)
	started := r.shown()
	started.Warning = cmp.Or(started.Warning, run.Warning)
	return started, nil
}

// spawnHolder gives up on a program that hangs as it starts, as on a disk that does not answer.
func (d *daemon) spawnHolder(run *launch.Run) (*os.Process, error) {
	var process *os.Process
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		process, err = holder.Spawn(d.Binary, run.Record.Launch.Kind, run.Spec)
	}()
	if late := waitFor(d.ctx, startWithin, done, nil); late != nil {
		go func() {
			if <-done; err == nil {
				d.discard(run, process)
			}
		}()
		return nil, late
	}
	return process, err
}

// register stores a run that has started, as a new agent's first or as an old one's next.
func (r *runner) register(run *launch.Run, prompt string) error {
	// The agent may have been renamed meanwhile.
	run.Record.Name = r.agent.Record().Name
	launched := agent.Launched{Record: run.Record, Binding: run.Binding, AwaitsServer: run.AwaitsServer}
	if err := r.commit("the agent", func() error { return r.d.store.PutAgent(&run.Record) }, launched); err != nil || prompt == "" {
		return err
	}
	_, err := r.enqueue(rpc.SendParams{Text: prompt, From: run.Record.StartedBy})
	if err != nil {
		r.d.logFailure("deleting an agent", r.d.store.DeleteAgent(r.id))
		r.leaveRoster()
	}
	return err
}

// discard ends a run that could not be stored.
func (d *daemon) discard(run *launch.Run, process *os.Process) {
	client, _, err := holder.Adopt(d.ctx, run.Spec.Files, func(holder.Report) {})
	if d.ctx.Err() != nil {
		return // The next daemon adopts it.
	}
	if err == nil {
		_, _ = client.Stop(d.ctx)
		client.Close()
	}
	_, _ = process.Wait()
	run.Spec.Files.Remove()
	run.Spec.Files.RemoveExtras()
}
