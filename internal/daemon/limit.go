package daemon

import (
	"context"

	"agentd/internal/agent"
	"agentd/internal/config"
	"agentd/rpc"
)

// continuesAfterLimit reads on_limit, which may change while an agent waits.
func (s *settings) continuesAfterLimit() bool {
	cfg, _ := s.current()
	return cfg.OnLimit == config.OnLimitContinue
}

// goOn queues the word to go on after a limit. By its key, a daemon that dies here leaves it queued once.
func (r *runner) goOn(e agent.GoOn) {
	// Work that an agent asked for stays that agent's, and so under the guards. A typed prompt is no stored message.
	asked, _ := r.d.store.Message(r.agent.Record().State.Limit.Message)
	if _, err := r.enqueue(rpc.SendParams{Text: agent.GoOnText, Key: e.Key, From: asked.From}); err != nil {
		r.d.logFailure("queuing the message to go on after a limit", err)
		return
	}
	r.step(agent.WentOn{})
}

// awaitWork waits for a message's turn, and if a limit stops that, for the turn in which the agent goes on unasked.
func (d *daemon) awaitWork(ctx context.Context, id string) (rpc.Message, error) {
	m, err := d.waitForMessage(ownCall(ctx), rpc.MessageWaitParams{ID: id, For: "reply"})
	if err != nil || m.Turn != rpc.TurnError {
		return m, err
	}
	r, err := d.managed(m.Agent)
	if err != nil {
		return m, nil //nolint:nilerr // The failed turn is the last word on an agent that has been removed.
	}
	err = r.await(ctx, 0, func() bool {
		m.Turn = r.agent.AfterLimit(id)
		return m.Turn != rpc.TurnRunning
	})
	return m, err
}
