package daemon

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
	"agentd/store"
)

const modelAgent = "a-model"

// model stands in for one agent's holder, and keeps the queue as docs/messages.md describes it.
type model struct {
	mu       sync.Mutex
	messages []*modelMessage
	// offered is the message in the holder's hands.
	offered       *modelMessage
	inTurn, draft bool
	// mishap befalls the next offer.
	mishap mishap
	// mistake is the first offer that should not have been made.
	mistake error

	report holder.Report
	daemon *rpc.Conn
}

type modelMessage struct {
	id, text string
	when     rpc.When
	status   rpc.Status
	paused   bool
}

type mishap int

const (
	noMishap mishap = iota
	offerLost
	answerLost
)

// due returns the message that the daemon should offer now, if any.
func (m *model) due() *modelMessage {
	if m.offered != nil || m.draft {
		return nil
	}
	for _, when := range []rpc.When{rpc.WhenNow, rpc.WhenReady} {
		i := slices.IndexFunc(m.messages, func(c *modelMessage) bool { return c.status == rpc.StatusQueued && !c.paused && c.when == when })
		if i >= 0 && (when == rpc.WhenNow || !m.inTurn) {
			return m.messages[i]
		}
	}
	return nil
}

func (m *model) setPaused(paused bool) {
	for _, message := range m.messages {
		message.paused = paused && message.status == rpc.StatusQueued
	}
}

// finish ends the delivery.
func (m *model) finish(outcome holder.Outcome) {
	m.report.Delivery.Outcome = outcome
	m.offered.status = map[holder.Outcome]rpc.Status{
		holder.OutcomeSubmitted: rpc.StatusDelivered, holder.OutcomeRefused: rpc.StatusQueued, holder.OutcomeFailed: rpc.StatusFailed,
		holder.OutcomeWithdrawn: rpc.StatusCancelled, holder.OutcomeUnconfirmed: rpc.StatusUnconfirmed,
	}[outcome]
	m.offered = nil
	switch outcome {
	case holder.OutcomeSubmitted:
		m.report.Delivery.Turns, m.report.Delivery.Joined = m.report.Turns, m.inTurn
		if !m.inTurn {
			m.inTurn, m.report.View.Ended = true, ""
			m.report.Turns++
		}
	case holder.OutcomeRefused:
		m.draft = true
	case holder.OutcomeUnconfirmed:
		m.setPaused(true)
	}
}

func (m *model) endTurn(how rpc.Turn) {
	m.inTurn, m.report.View.Ended = false, how
	m.setPaused(how != rpc.TurnCompleted)
}

// publish tells the daemon, if one listens.
func (m *model) publish() holder.Report {
	report := &m.report
	report.Seq++
	report.Kind, report.Process = aca.Generic, rpc.ProcessRunning
	report.View.Finished, report.View.Turn, report.View.Box = true, m.inTurn, state.BoxEmpty
	if m.draft {
		report.View.Box = state.BoxDraft
	}
	if m.daemon != nil {
		m.daemon.Notify("holder/didChange", report)
	}
	return *report
}

// handle serves the holder's control socket. Any other request gets the present report.
func (m *model) handle(_ context.Context, req *rpc.Request) (any, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch req.Method {
	case "holder/hello":
		m.daemon = req.Conn
		record, err := json.Marshal(store.Agent{ID: modelAgent, Name: "model", Launch: store.Launch{Kind: aca.Generic, Cwd: "/"}})
		return holder.Hello{Record: record, Report: m.publish()}, err
	case "holder/offer":
		var offer holder.Offer
		if err := req.Decode(&offer); err != nil {
			return nil, err
		}
		m.take(offer, req.Conn)
	case "holder/withdraw":
		if m.offered != nil {
			m.finish(holder.OutcomeWithdrawn)
		}
	}
	return m.publish(), nil
}

func (m *model) take(offer holder.Offer, from *rpc.Conn) {
	due, mishap := m.due(), m.mishap
	if due == nil || due.text != offer.Text {
		if m.mistake == nil {
			m.mistake = fmt.Errorf("%q was offered, but due is %+v", offer.Text, due)
		}
		return
	}
	if m.mishap = noMishap; mishap != noMishap {
		_ = from.Close()
	}
	if mishap != offerLost {
		m.offered, due.status = due, rpc.StatusSending
		m.report.Delivery = holder.Delivery{ID: offer.ID, Outcome: holder.OutcomePending}
	}
}

// differs says how the daemon's list of messages is not yet the model's.
func (m *model) differs(listed []rpc.Message) error {
	if due := m.due(); due != nil {
		return fmt.Errorf("%q is due, but has not been offered", due.text)
	}
	if len(listed) != len(m.messages) {
		return fmt.Errorf("%d messages are listed, want %d", len(listed), len(m.messages))
	}
	for i, want := range m.messages {
		got := listed[i]
		if got.Text != want.text || got.Status != want.status || (got.HeldBy == rpc.HoldPaused) != (want.paused && want.status == rpc.StatusQueued) {
			return fmt.Errorf("%q is %s and held by %q, want %+v", got.Text, got.Status, got.HeldBy, *want)
		}
		if (got.Status == rpc.StatusQueued) != (got.HeldBy != "") || (got.Turn == rpc.TurnRunning && !m.inTurn) {
			return fmt.Errorf("%q is %s, yet held by %q with the turn %q", got.Text, got.Status, got.HeldBy, got.Turn)
		}
	}
	return nil
}
