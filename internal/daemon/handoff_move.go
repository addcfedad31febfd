package daemon

import (
	"context"
	"slices"
	"time"

	"agentd/internal/agent"
	"agentd/rpc"
	"agentd/store"
)

// upWithin is how long a handoff waits to see that the new CLI has come up. A slower one gets the work all the same.
const upWithin = 20 * time.Second

// awaitStart fails for a CLI that ends as it starts, as over a mistake in its settings.
func (r *runner) awaitStart() error {
	_ = r.await(r.d.ctx, upWithin, func() bool {
		shown := r.shown()
		return shown.Ready || shown.Activity == rpc.ActivityWaiting || shown.Process == rpc.ProcessExited
	})
	if s := r.snapshot.Load(); s.Agent.Process == rpc.ProcessExited {
		return rpc.Errorf(rpc.CodeFailed, "notStarted", "%s ended as it started, so nothing was handed over; run it in a terminal to see why", s.Record.Launch.Command[0])
	}
	return r.d.ctx.Err()
}

// comeToRest stops the agent, and gives its transcript and its last checkpoint time to arrive.
func (r *runner) comeToRest(standing *store.Predecessor) error {
	if err := r.endHolder(r.d.ctx); err != nil {
		return err
	}
	r.awaitTranscript(ownCall(r.d.ctx))
	_, err := r.settledCheckpoints(r.d.ctx, settledWithin, r.firstKeptTurn())
	noteStanding(standing, new(r.shown()))
	return err
}

// moveWork gives the brief, the queue, the comments and what is to review to the new agent, in one write.
func (d *daemon) moveWork(old, next *runner, line []store.Predecessor) error {
	text, err := d.writeBrief(old, next, line)
	if err != nil {
		return err
	}
	if old == nil {
		return next.ask(func() error {
			_, err := next.takeWork(line, text, nil, nil)
			return err
		})
	}
	old.reviewing.Lock()
	next.reviewing.Lock()
	// Both goroutines stand still for the write, so that no request meets a message between the two.
	err = old.ask(func() error { return old.giveWork(next, line, text) })
	next.reviewing.Unlock()
	old.reviewing.Unlock()
	old.refreshReview()
	next.refreshReview()
	if err == nil {
		ctx, cancel := context.WithTimeout(d.ctx, agent.CheckpointWithin)
		defer cancel()
		_ = next.recount(ctx) // It goes on in the background too.
	}
	return err
}

// lineOf returns the new agent's predecessors, with the last as it now stands.
func (d *daemon) lineOf(next *runner) []store.Predecessor {
	line := slices.Clone(next.snapshot.Load().Record.Launch.HandedFrom)
	last := &line[len(line)-1]
	if shown, err := d.find(last.ID); err == nil {
		noteStanding(last, &shown)
	}
	return line
}

func noteStanding(p *store.Predecessor, a *rpc.Agent) {
	// A CLI that is stopped in a turn may record that as completed, so what was seen while it ran stands.
	if a.Process != rpc.ProcessExited || a.TurnNumber != p.LastTurn || !p.Unfinished {
		p.Unfinished, p.Failure = a.Turn != rpc.TurnCompleted && a.Turn != rpc.TurnNone, ""
		if a.Failure != nil {
			p.Failure = a.Failure.Text
		}
	}
	p.Name, p.LastTurn = a.Name, a.TurnNumber
	if a.Transcript != nil {
		p.Transcript = *a.Transcript
	}
}

// giveWork runs on the old agent's goroutine.
func (r *runner) giveWork(next *runner, line []store.Predecessor, brief string) error {
	review := r.agent.Record().State.Review
	line[len(line)-1].Reviewed = review.Through
	for i := 0; i < len(line)-1 && !review.Inherits; i++ {
		line[i].Reviewed = line[i].LastTurn
	}
	if err := r.write(func() error { return nil }); err != nil {
		return notStored("the handoff", err)
	}
	record, queued := r.agent.HandedTo(next.id), r.agent.Queued()
	var handoff store.Handoff
	err := next.ask(func() (err error) {
		handoff, err = next.takeWork(line, brief, &record, queued)
		return err
	})
	if err == nil {
		r.step(agent.HandedOver{Handoff: handoff})
		r.holds.Clear()
	}
	return err
}

// takeWork runs on the new agent's goroutine.
func (r *runner) takeWork(line []store.Predecessor, brief string, from *store.Agent, queued []store.Message) (store.Handoff, error) {
	record, cli := r.agent.Record(), r.snapshot.Load().CLI
	record.Launch.HandedFrom, record.State.TakingOver, record.State.Review.Inherits = line, false, true
	handoff := store.Handoff{From: from, To: &record}
	if brief != "" {
		if err := agent.CheckMessage(cli, rpc.SendParams{Text: brief, When: rpc.WhenReady}); err != nil {
			return handoff, err
		}
		handoff.Brief = &store.Message{Kind: cli.Kind, Message: rpc.Message{
			ID: newID("m-"), Agent: r.id, Text: brief, When: rpc.WhenReady, Key: agent.BriefKey, Status: rpc.StatusQueued, CreatedAt: now(),
		}}
	}
	for _, m := range queued {
		whole, err := r.d.store.Message(m.ID)
		if err != nil {
			return handoff, err
		}
		if m = agent.Forward(whole, r.id, cli); m.Status == rpc.StatusQueued {
			handoff.Queue = append(handoff.Queue, m)
		} else {
			handoff.Ended = append(handoff.Ended, m)
		}
	}
	handoff.Queue = append(handoff.Queue, r.agent.Queued()...)
	err := r.commit("the handoff", func() error { return r.d.store.HandOver(handoff) }, agent.TookOver{Handoff: handoff})
	if err == nil {
		r.d.Log.Info("work handed over", "from", record.StartedBy, "to", r.id, "messages", len(handoff.Queue))
	}
	return handoff, err
}
