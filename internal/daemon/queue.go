package daemon

import (
	"slices"
	"time"

	"agentd/holder"
	"agentd/rpc"
	"agentd/store"
)

// After a refusal that the holder's reports do not explain, offers come ever more rarely.
const firstRetryAfter, lastRetryAfter = 20 * time.Millisecond, 2 * time.Second

// message is a message that is not yet settled. Its text is only a preview.
type message struct {
	store.Message
	// shown is the message as subscribers last saw it.
	shown rpc.Message
	// reply is set when its turn ends.
	reply string
	// editors are the clients that hold it while a person edits it.
	editors []*rpc.Conn
	receipt
}

// queue is an agent's unsettled messages.
type queue struct {
	// waiting is in the order accepted. It includes sending, which may yet be refused.
	waiting []*message
	sending *message
	// offering is true until the holder has answered the offer; its earlier reports are not about it.
	offering bool
	// followed have gone in, or may have, and wait for the transcript or their turn's end.
	followed []*message
	// expected holds the next message back while the last one's turn is yet to be seen.
	expected *expectedTurn
	// unsaved have changed in a way that the store could not take, as on a full disk.
	unsaved []*message
	// historyGrew has the history pruned once, however many messages settle together.
	historyGrew bool

	retryAt    time.Time
	retryAfter time.Duration
}

func (q *queue) length() int { return len(q.waiting) }

func (q *queue) paused() bool {
	return slices.ContainsFunc(q.waiting, func(m *message) bool { return m.Paused })
}

func (q *queue) find(id string) *message {
	for _, m := range slices.Concat(q.waiting, q.followed, q.unsaved) {
		if m.ID == id {
			return m
		}
	}
	return nil
}

// next returns the message whose turn it is: the first that may overtake, or else the first.
func (q *queue) next() *message {
	var first *message
	for _, m := range q.waiting {
		if m.Paused || m == q.sending {
			continue
		}
		if m.When != rpc.WhenReady {
			return m
		}
		if first == nil {
			first = m
		}
	}
	return first
}

// drained reports whether every unpaused message has had its turn.
func (a *agent) drained() bool {
	return a.queue.sending == nil && a.queue.expected == nil && a.queue.next() == nil && a.State.Turn != rpc.TurnRunning
}

// holdOn says what keeps a queued message from going in now, given whose turn it is.
func (a *agent) holdOn(m, next *message) rpc.Hold {
	verdict := &a.verdict
	last := a.report.Delivery
	overtakes := m.When != rpc.WhenReady && (last.ID != m.ID || !last.Interrupted)
	switch {
	case m.Paused:
		return rpc.HoldPaused
	case len(m.editors) > 0:
		return rpc.HoldEditing
	case overtakes && verdict.HeldBy == rpc.HoldTurn && verdict.Draft:
		return rpc.HoldDraft
	case !verdict.Ready && (!overtakes || !verdict.ReadyInTurn):
		return verdict.HeldBy
	case m.When == rpc.WhenInterrupt && a.turn.tooYoung:
		return rpc.HoldTurn
	case m != next || a.queue.sending != nil:
		return rpc.HoldQueue
	case a.transcriptUnread() || a.queue.aheadOfTranscript():
		return rpc.HoldUnknown
	}
	return ""
}

// offerNext hands the next message to the holder, which has the last word.
func (d *daemon) offerNext(a *agent) {
	q, client := &a.queue, a.client()
	if !a.verdict.Ready && !a.verdict.ReadyInTurn && q.sending == nil {
		q.retryAt, q.retryAfter = time.Time{}, 0
	}
	m := q.next()
	// The holder remembers one outcome, so the last must be in the store before it gets another offer.
	if m == nil || client == nil || a.changing || len(q.unsaved) > 0 || a.holdOn(m, m) != "" || !a.passed(q.retryAt) {
		return
	}
	whole, err := d.store.Message(m.ID)
	if err == nil {
		m.Status, m.SentAt = rpc.StatusSending, now()
		err = d.store.CommitMessage(&m.Message)
	}
	if err != nil {
		d.logFailure("marking a message as sending", err)
		d.requeue(a, m)
		return
	}
	q.sending, q.offering = m, true
	m.receipt = receiptFor(whole.Text)
	m.promptsBefore = len(a.session.Latest().Prompts)
	q.closeProofs(m.SentAt)
	a.session.sending(whole.Text)
	go d.offer(a, a.link, holder.Offer{ID: m.ID, Kind: m.Kind, Text: whole.Text, When: m.When, Command: m.Command})
	// The agent stops being ready now, not at the holder's next report.
	d.conclude(a)
}

func (d *daemon) offer(a *agent, to *link, offer holder.Offer) {
	d.mu.Lock()
	client := to.client
	d.mu.Unlock()
	var report holder.Report
	err := errHolderGone
	if client != nil {
		report, err = client.Offer(d.ctx, offer)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	a.queue.offering = false
	if err != nil && rpc.AsError(err).Code != rpc.CodeRefused && to.client == client && client != nil {
		// The offer may have arrived. Only the hello of a new connection can tell.
		to.client = nil
		go client.Close()
	}
	d.takeReport(a, to, report)
}

// requeue puts back a message of which nothing is in the agent.
func (d *daemon) requeue(a *agent, m *message) {
	q := &a.queue
	m.Status, m.SentAt, m.receipt, q.sending = rpc.StatusQueued, time.Time{}, receipt{}, nil
	d.save(a, m)
	q.retryAfter = min(max(2*q.retryAfter, firstRetryAfter), lastRetryAfter)
	q.retryAt = time.Now().Add(q.retryAfter)
	a.passed(q.retryAt)
}

// settle gives a waiting message its fate.
func (d *daemon) settle(a *agent, m *message, status rpc.Status, reason string) {
	q := &a.queue
	q.waiting = slices.DeleteFunc(q.waiting, func(other *message) bool { return other == m })
	if q.sending == m {
		q.sending = nil
	}
	m.Status, m.Reason, m.HeldBy, m.Paused = status, reason, "", false
	d.saveMessage(a, m)
	q.historyGrew = true
	d.Log.Info("message settled", "agent", a.ID, "message", m.ID, "status", status)
}

func (d *daemon) saveMessage(a *agent, m *message) {
	d.save(a, m)
	d.showMessage(m)
}

// save stores a change that cannot be refused, now or as soon as the store takes it.
func (d *daemon) save(a *agent, m *message) {
	if q := &a.queue; !slices.Contains(q.unsaved, m) {
		if q.unsaved = append(q.unsaved, m); len(q.unsaved) == 1 {
			d.logFailure("saving a message", d.catchUp(a))
		}
	}
}

// catchUp stores the unsaved messages, and has the agent refreshed later if it cannot.
func (d *daemon) catchUp(a *agent) (err error) {
	q := &a.queue
	for ; len(q.unsaved) > 0; q.unsaved = slices.Delete(q.unsaved, 0, 1) {
		m := q.unsaved[0]
		if m.reply != "" {
			err = d.store.SaveReply(m.ID, m.reply)
		}
		if err == nil {
			err = d.store.SaveMessage(&m.Message)
		}
		if err != nil {
			a.passed(time.Now().Add(lastRetryAfter))
			return err
		}
	}
	return nil
}

// pause holds the messages that were queued by a time. The zero time means by now.
func (d *daemon) pause(a *agent, by time.Time) {
	for _, m := range a.queue.waiting {
		if !m.Paused && m.Status == rpc.StatusQueued && (by.IsZero() || !m.CreatedAt.After(by)) {
			m.Paused = true
			d.save(a, m)
		}
	}
}

func (d *daemon) unpause(a *agent) {
	for _, m := range a.queue.waiting {
		if m.Paused {
			m.Paused = false
			d.save(a, m)
		}
	}
}

// showMessages tells subscribers what now holds each waiting message.
func (d *daemon) showMessages(a *agent) {
	next := a.queue.next()
	for _, m := range a.queue.waiting {
		if m.HeldBy = ""; m.Status == rpc.StatusQueued {
			m.HeldBy = a.holdOn(m, next)
		}
		// A long queue would otherwise be announced anew at every turn's start and end.
		const announced = 20
		if m.shown.Status == m.Status && m.shown.HeldBy != rpc.HoldPaused && !m.Paused && m != next && len(a.queue.waiting) > announced {
			continue
		}
		d.showMessage(m)
	}
}

func (d *daemon) showMessage(m *message) {
	if m.shown != m.Message.Message {
		m.shown = m.Message.Message
		d.broadcastMessage(m.shown)
	}
}
