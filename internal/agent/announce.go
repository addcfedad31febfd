package agent

import "agentd/rpc"

// announcedQueue is the longest queue in which each change of heldBy is announced. A longer one
// would otherwise be announced anew at every turn's start and end.
const announcedQueue = 20

// publishMessages says what now holds each waiting message.
func (a *Agent) publishMessages() {
	q := &a.queue
	for _, m := range q.waiting {
		if m == q.marking {
			continue // The next step tells how that went.
		}
		if m.HeldBy = ""; m.Status == rpc.StatusQueued {
			m.HeldBy = a.holdOn(m)
		}
		a.publishMessage(m, len(q.waiting) > announcedQueue && m != q.front && onlyFollowsTheAgent(m.shown, m.Message.Message))
	}
}

// onlyFollowsTheAgent reports whether a message has changed only because its agent or the queue has moved on.
func onlyFollowsTheAgent(before, after rpc.Message) bool {
	own := func(hold rpc.Hold) bool {
		return hold == rpc.HoldPaused || hold == rpc.HoldLimit || hold == rpc.HoldEditing
	}
	if own(before.HeldBy) || own(after.HeldBy) {
		return false
	}
	before.HeldBy = after.HeldBy
	return before == after
}

// publishMessage tells of a message if it has changed since it was last told of.
func (a *Agent) publishMessage(m *message, quiet bool) {
	next := m.Message.Message
	if next.Reply = ""; m.shown != next {
		m.shown = next
		a.emit(PublishMessage{next, quiet})
	}
}
