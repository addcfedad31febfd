package agent

import (
	"slices"

	"agentd/rpc"
)

// guarded reports whether the guards of delegation hold for what the agent runs now. They also hold
// while it works on another agent's message, which could otherwise ask it to give an approval.
func (a *Agent) guarded() bool {
	fromAgent := func(m *message) bool {
		return m != nil && m.From != "" && (m.Status == rpc.StatusSending || m.Turn == rpc.TurnRunning)
	}
	return a.record.Launch.Guarded() || fromAgent(a.queue.sending) || slices.ContainsFunc(a.queue.followed, fromAgent)
}
