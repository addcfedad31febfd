package agent

import (
	"slices"
	"time"

	"agentd/rpc"
	"agentd/store"
)

// message is a message that waits or is followed. Its text is only a preview.
type message struct {
	store.Message
	// shown is the message as it was last published.
	shown rpc.Message
	// editors hold it while a person edits it.
	editors []Editor
	// early is true while its time is yet to come.
	early bool
	receipt
}

// queue has the messages that wait or are followed.
type queue struct {
	// waiting is in the order accepted. It includes marking and sending, which may yet come back.
	waiting []*message
	// front is the message that is to go in next, as of the present step.
	front *message
	// marking is being stored as sending, and sending is with the holder.
	marking, sending *message
	// offering is true until the holder has answered the offer. Its earlier reports are not about it.
	offering bool
	// followed have gone in, or may have, and wait for the transcript or their turn's end.
	followed []*message
	// expected holds the next message back while the last one's turn is yet to be seen.
	expected *expectedTurn

	// After a refusal, the next offer waits until retryAt.
	retryAt    time.Time
	retryAfter time.Duration
}

// busy reports whether a message is on its way in.
func (q *queue) busy() bool { return q.marking != nil || q.sending != nil }

func (q *queue) find(id string) *message {
	for _, list := range [...][]*message{q.waiting, q.followed} {
		if i := slices.IndexFunc(list, func(m *message) bool { return m.ID == id }); i >= 0 {
			return list[i]
		}
	}
	return nil
}

// next returns the message that is to go in next: the first that may overtake, or else the first in line.
func (q *queue) next() *message { return q.nextOf(func(*message) bool { return true }) }

// nextOf is next among some of the messages.
func (q *queue) nextOf(counts func(*message) bool) *message {
	var first *message
	for _, m := range q.waiting {
		if m.Paused || m.early || m == q.sending || m == q.marking || !counts(m) {
			continue
		}
		if m.When != rpc.WhenReady {
			return m
		}
		if first == nil || m.inLineBefore(first) {
			first = m
		}
	}
	return first
}

// Unsettled returns a message that is yet to go in, or whose turn is followed. Its text is a preview.
func (a *Agent) Unsettled(id string) (m store.Message, ok bool) {
	if found := a.queue.find(id); found != nil {
		return found.Message, true
	}
	return m, false
}

// settle gives a waiting message its fate.
func (a *Agent) settle(m *message, status rpc.Status, reason string) {
	q := &a.queue
	q.waiting = slices.DeleteFunc(q.waiting, func(other *message) bool { return other == m })
	if q.sending == m {
		q.sending = nil
	}
	m.Status, m.Reason, m.HeldBy, m.Paused = status, reason, "", false
	a.emit(SaveMessage{Message: m.Message, Settled: true})
	a.publishMessage(m, false)
}

func (a *Agent) save(m *message) { a.emit(SaveMessage{Message: m.Message}) }

func (a *Agent) saveAndPublish(m *message) {
	a.save(m)
	a.publishMessage(m, false)
}
