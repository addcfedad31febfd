package daemon

import (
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
	if _, err := r.enqueue(rpc.SendParams{Text: agent.GoOnText, Key: e.Key}); err != nil {
		r.d.logFailure("queuing the message to go on after a limit", err)
		return
	}
	r.step(agent.WentOn{})
}
