package agent

import (
	"agentd/aca"
	"agentd/rpc"
)

// A gate says why it keeps a queued message from going in now, or nothing if it lets it pass.
type gate func(a *Agent, m *message) rpc.Hold

// gates are asked in this order, and the first that is shut is the message's heldBy.
var gates = []gate{pauseGate, editingGate, timeGate, handoffGate, limitGate, agentGate, serverGate, youngTurnGate, orderGate, transcriptGate}

// holdOn returns why a message waits, or nothing if every gate is open.
func (a *Agent) holdOn(m *message) rpc.Hold {
	for _, gate := range gates {
		if hold := gate(a, m); hold != "" {
			return hold
		}
	}
	return ""
}

func holdIf(shut bool, hold rpc.Hold) rpc.Hold {
	if shut {
		return hold
	}
	return ""
}

// pauseGate leaves it to limitGate to name a pause that a limit has caused.
func pauseGate(a *Agent, m *message) rpc.Hold {
	return holdIf(m.Paused && !a.limit.holds, rpc.HoldPaused)
}

func editingGate(_ *Agent, m *message) rpc.Hold { return holdIf(len(m.editors) > 0, rpc.HoldEditing) }

// agentGate is the agent's own state. A message for now or interrupt need not wait for a turn, but waits for all else.
func agentGate(a *Agent, m *message) rpc.Hold {
	verdict, last := &a.verdict, &a.report.Delivery
	// A message gets one interrupt. After that it waits like any other.
	overtakes := m.When != rpc.WhenReady && (last.ID != m.ID || !last.Interrupted)
	switch {
	case verdict.Ready, overtakes && verdict.ReadyInTurn:
		return ""
	case overtakes && verdict.HeldBy == rpc.HoldTurn && verdict.Draft:
		return rpc.HoldDraft
	}
	return verdict.HeldBy
}

// youngTurnGate holds an interrupting message until the CLI would act on its interrupt keys.
func youngTurnGate(a *Agent, m *message) rpc.Hold {
	return holdIf(m.When == rpc.WhenInterrupt && a.turn.tooYoung, rpc.HoldTurn)
}

// orderGate lets only the message at the front pass, and only while no other is on its way in.
func orderGate(a *Agent, m *message) rpc.Hold {
	return holdIf(m != a.queue.front || a.queue.busy(), rpc.HoldQueue)
}

// transcriptGate waits for a new daemon's first look at the transcript, which may be the only evidence
// of a turn. It also waits while so many ended turns lack their replies that a session, which keeps
// only its latest turns, might drop one unread.
func transcriptGate(a *Agent, _ *message) rpc.Hold {
	unread := 0
	for _, m := range a.queue.followed {
		if m.outcome != "" && m.Status == rpc.StatusDelivered && !m.joined {
			unread++
		}
	}
	return holdIf(!a.firstReadIsOver() || unread >= aca.KeptTurns/2, rpc.HoldUnknown)
}
