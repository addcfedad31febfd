package daemon

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"agentd/aca"
	"agentd/internal/agent"
	"agentd/internal/daemon/brief"
	"agentd/internal/git/gitplace"
	"agentd/internal/git/worktree"
	"agentd/internal/launch"
	"agentd/rpc"
	"agentd/store"
)

// handOff first starts the new agent, which takes no message yet. That agent's record says all that is left to do,
// so the next daemon can finish the handoff without the environment, and a CLI that does not start costs nothing.
func (d *daemon) handOff(c *call, params rpc.HandoffParams) (rpc.Agent, error) {
	what, err := d.vetHandoff(params)
	if err != nil {
		return rpc.Agent{}, err
	}
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return rpc.Agent{}, err
	}
	source, err := d.find(params.Agent)
	if err != nil {
		return rpc.Agent{}, err
	}
	defer d.lockHandoff(source.ID)()
	if source, err = d.find(source.ID); err != nil {
		return rpc.Agent{}, err
	}
	if next := d.successorOf(&source); next != nil {
		switch s := next.snapshot.Load(); {
		case s.Record.State.TakingOver:
			// No handoff is under way, so this agent is left from one that failed while the store took no writes.
			if err := next.abandon(); err != nil {
				return rpc.Agent{}, err
			}
		case sameCLI(s.Record.Launch, what) && cmp.Or(params.Name, s.Agent.Name) == s.Agent.Name:
			return next.shown(), nil
		default:
			return rpc.Agent{}, errHandedOver(source.Name, next)
		}
	}
	old := d.runnerOf(source.ID)
	if old != nil {
		end, err := old.beginChange(refuseIfChanging)
		if err != nil {
			return rpc.Agent{}, err
		}
		defer end()
	}
	warning, err := d.vetSource(&source, params.Force)
	if err != nil {
		return rpc.Agent{}, err
	}
	next, err := d.startSuccessor(c, &source, what, env, params)
	if err == nil {
		err = d.finishHandoff(old, next)
	}
	if err != nil {
		return rpc.Agent{}, err
	}
	shown := next.shown()
	shown.Warning = cmp.Or(warning, shown.Warning)
	return shown, nil
}

// lockHandoff has the handoffs of one agent take turns, so that a second click finds the first one's agent.
func (d *daemon) lockHandoff(id string) (unlock func()) {
	lock, _ := d.handoffLocks.LoadOrStore(id, &sync.Mutex{})
	mu, _ := lock.(*sync.Mutex)
	mu.Lock()
	return mu.Unlock
}

func refuseIfChanging(s *agent.Snapshot) error {
	if s.Changing {
		return rpc.Errorf(rpc.CodeRefused, "busy", "%s is being resumed, handed over or removed; try again", s.Agent.Name)
	}
	return nil
}

func sameCLI(a, b store.Launch) bool { return a.Kind == b.Kind && a.Profile == b.Profile }

// vetHandoff returns how to start the new agent, but for its directory.
func (d *daemon) vetHandoff(params rpc.HandoffParams) (what store.Launch, err error) {
	switch _, err := d.settings.current(); {
	case err != nil:
		return what, err
	case params.To == "":
		return what, rpc.Errorf(rpc.CodeInvalidParams, "unknownKind", "name the kind of CLI to hand over to, such as codex")
	case len(params.Text) > brief.MaxNoteBytes:
		return what, rpc.Errorf(rpc.CodeInvalidParams, "messageTooLarge",
			"the text has %d bytes, over the limit of 8,000 for a part of the brief; send it afterwards, as a message of its own", len(params.Text))
	}
	if what, err = d.launcher().Resolve(nil, params.To); err == nil && what.Kind == aca.Generic {
		err = rpc.Errorf(rpc.CodeInvalidParams, "unknownKind", "agentd cannot tell when %.40q is ready for a brief; give its profile a kind or patterns", params.To)
	}
	return what, err
}

// vetSource says why an agent's work cannot be handed over now, or else what the person should know.
func (d *daemon) vetSource(source *rpc.Agent, force bool) (warning string, err error) {
	switch {
	case source.Sidechain:
		return "", rpc.Errorf(rpc.CodeRefused, "notResumable", "%s is a subagent; hand over the session that started it", source.Name)
	case source.Cwd == "":
		return "", rpc.Errorf(rpc.CodeRefused, "notResumable", "the transcript of %s does not say in which directory it ran", source.Name)
	case d.lander.Busy(source.Checkout):
		return "", rpc.Errorf(rpc.CodeRefused, "busy", "the worktree of %s is being landed; end that first", source.Name)
	}
	if err := d.checkSoleWorker(d.recordOf(source)); err != nil {
		return "", err
	}
	// agentd cannot stop a CLI that it does not run.
	if outside := !source.Managed || source.Process == rpc.ProcessExited; !outside || sessionOf(source) == "" || !d.library.InUse(sessionOf(source)) {
		return "", nil
	}
	switch limited := source.Failure.IsLimit(); {
	case !limited && (source.Activity == rpc.ActivityWorking || source.Activity == rpc.ActivityWaiting):
		return "", rpc.Errorf(rpc.CodeRefused, "inUse", "%s is in a turn in its own terminal; interrupt or quit it first", source.Name)
	case !force && (limited || source.Managed):
		return "", rpc.Errorf(rpc.CodeRefused, "maybeInUse",
			"the session of %s is open in its own terminal, where it may go on by itself; quit that, or if you know better, use --force", source.Name)
	}
	return "the session of " + source.Name + " is still open in its own terminal; give it no more work", nil
}

// startSuccessor starts the agent that is to take over.
func (d *daemon) startSuccessor(c *call, source *rpc.Agent, what store.Launch, env rpc.Env, params rpc.HandoffParams) (*runner, error) {
	old := d.recordOf(source)
	old.Launch.Delegate = old.Launch.Delegate || what.Delegate
	what.Cwd, what.Delegation = source.Cwd, old.Launch.Delegation
	from := store.Predecessor{ID: source.ID, Kind: source.Kind, Profile: old.Launch.Profile, ObservedID: old.Launch.ObservedID, Note: strings.TrimSpace(params.Text)}
	noteStanding(&from, source)
	what.HandedFrom = append(slices.Clone(old.Launch.HandedFrom), from)
	if err := d.launcher().CheckProgram(what, env); err != nil {
		return nil, err
	}
	name, release, err := d.reserveName(params.Name, successorName(source, old.Launch, what))
	if err != nil {
		return nil, err
	}
	defer release()
	record := store.Agent{ID: newID("a-"), Name: name, Launch: what, CreatedAt: now(), StartedBy: source.ID, State: store.State{TakingOver: true}}
	leave, err := d.reopenWorktree(c, record, what.Cwd, env)
	if err != nil {
		return nil, err
	}
	defer leave()
	if record.Launch.Cwd, err = launch.RealDir(what.Cwd); err != nil {
		return nil, err
	}
	if gitplace.Of(what.Cwd).Linked {
		env = worktree.Env(env)
	}
	run, err := d.launcher().Prepare(record, launch.Request{Env: env})
	if err != nil {
		return nil, err
	}
	_, err = d.spawn(run, "")
	next, gone := d.managed(record.ID)
	return next, cmp.Or(err, gone)
}

// successorName is the old name with the new CLI's in place of the old one's, as api-codex after api.
func successorName(source *rpc.Agent, old, next store.Launch) string {
	cli := defaultName(next, nil)
	stem := strings.TrimSuffix("-"+source.Name, "-"+cmp.Or(old.Profile, source.Kind))
	if name := strings.TrimPrefix(stem+"-"+cli, "-"); source.Managed && checkName(name+"-1000") == nil {
		return name
	}
	return cli
}

// finishHandoff stops the old agent, which is nil for an observed session, and gives its work to the new one.
// If that fails, the new one is removed, and the work stays where it was.
func (d *daemon) finishHandoff(old, next *runner) error {
	end, err := next.beginChange(refuseIfChanging)
	if err != nil {
		return err
	}
	err = next.awaitStart()
	line := d.lineOf(next)
	stops := err == nil && old != nil
	if stops {
		err = old.comeToRest(&line[len(line)-1])
	}
	if err == nil {
		err = d.moveWork(old, next, line)
	}
	switch end(); {
	case err == nil:
		return nil
	case d.ctx.Err() != nil:
		return errStopping
	}
	d.logFailure("removing an agent that could not take over", next.abandon())
	if stops && old.shown().Process == rpc.ProcessExited {
		cause := rpc.AsError(err)
		return rpc.Errorf(cause.Code, cause.Reason, "%v; %s has stopped and keeps its queue, so hand it over again, or use agentd resume %[2]s", err, old.shown().Name)
	}
	return err
}

// abandon stops and removes an agent that has not got the work for which it was started.
func (r *runner) abandon() error {
	_, err := r.remove(func() error { return nil })
	return err
}

// openHandoffs returns those that an earlier daemon left unfinished: the new agent's id by the old one's.
func openHandoffs(records []store.Agent) map[string]string {
	open := map[string]string{}
	for _, record := range records {
		if record.State.TakingOver {
			open[record.StartedBy] = record.ID
		}
	}
	return open
}

// resumeHandoff finishes one in the background. The old agent has been held since this daemon started.
func (d *daemon) resumeHandoff(from, to string) {
	unlock, old := d.lockHandoff(from), d.runnerOf(from)
	next := d.runnerOf(to)
	go func() {
		defer unlock()
		d.logFailure("finishing a handoff", d.finishHandoff(old, next))
		if old != nil {
			_ = old.tell(agent.Changing{})
		}
	}()
}
