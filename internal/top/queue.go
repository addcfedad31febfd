package top

import (
	"context"
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/rpc"
)

// queue shows an agent's messages that have not gone in, and changes them.
type queue struct {
	pager
	agent rpc.Agent
	// mail is the model's count of changes when the messages were asked for.
	mail     int
	messages []rpc.Message
}

// messageID marks the first line of a message.
type messageID string

func (m *model) openQueue(a rpc.Agent) tea.Cmd {
	q := &queue{pager: pager{title: a.Name + ": queue"}, agent: a, mail: -1}
	q.keys = []binding{
		{"enter e", "edit", "edit it; one that failed is then sent again", q.onMessage(q.edit)},
		{"x", "cancel", "cancel it, or dismiss one that failed", q.onMessage(q.proposeCancelling)},
		{"t", "time", "set the time at which it goes in", q.onMessage(q.setTime)},
		{"c", "continue", "continue the queue, if it is paused", func(m *model) tea.Cmd { return m.requestOf(a, rpc.MethodAgentContinue, "continued") }},
		{"s", "send", "add a message", func(m *model) tea.Cmd { return m.compose(a) }},
		{"up k", "", "the message above", func(*model) tea.Cmd { return q.hop(-1) }},
		{"down j", "", "the message below", func(*model) tea.Cmd { return q.hop(1) }},
	}
	m.guard.Opened(m.now)
	return m.open(q)
}

func (q *queue) refresh(m *model) tea.Cmd {
	if q.mail == m.mail {
		return nil
	}
	q.mail = m.mail
	return ask(q.restart(m), m, rpc.MethodMessageList, rpc.MessageListParams{Agent: q.agent.ID, Open: true}, func(list rpc.MessageList, err error) tea.Cmd {
		was := q.current()
		q.messages, q.pointed = list.Messages, len(list.Messages) > 0
		switch {
		case err != nil:
			return q.sayOnly(display.Red, err.Error())
		case !q.pointed:
			return q.sayOnly(display.Faint, "No message is waiting.")
		}
		var ls lines
		for _, message := range q.messages {
			status := standing(&message)
			ls.gap()
			ls.add(line{text: display.Line(status.Text + " " + message.Reason), color: status.Color, about: messageID(message.ID)})
			ls.quote(message.Text)
		}
		q.replace(ls)
		q.cursor = place{line: q.find(min(q.cursor.line, len(ls)-1), -1, isAnything)}
		if was != nil && was != q.current() {
			m.guard.Changed(m.now)
		}
		return nil
	})
}

// standing is a message's status, or what holds it.
func standing(message *rpc.Message) display.Cell {
	status := display.Status(message)
	if message.HeldBy != "" {
		status.Text = "held by " + string(message.HeldBy)
	}
	if now := time.Now(); message.HeldBy != "" && message.At.After(now) {
		status.Text += " until " + display.Clock(message.At, now)
	}
	return status
}

func (q *queue) onMessage(do func(*model, rpc.Message) tea.Cmd) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		i := slices.IndexFunc(q.messages, func(message rpc.Message) bool { return q.current() == any(messageID(message.ID)) })
		if i < 0 || !m.admit() {
			return nil
		}
		return do(m, q.messages[i])
	}
}

func (q *queue) proposeCancelling(m *model, message rpc.Message) tea.Cmd {
	title, verb := "Cancel this message?", "cancel it"
	if !message.Status.Pending() {
		title, verb = "Dismiss this message?", "dismiss it"
	}
	var ls lines
	ls.quote(message.Text)
	return m.confirm(title, verb, ls, func() tea.Cmd {
		return m.request(rpc.MethodMessageCancel, rpc.MessageParams{ID: message.ID}, q.agent.Name+": the message has left the queue")
	})
}

// edit holds a queued message back for as long as its prompt is open, by a connection that ends with that.
func (q *queue) edit(m *model, message rpc.Message) tea.Cmd {
	read, write, verb := rpc.MethodMessageHold, rpc.MethodMessageEdit, "save"
	if !message.Status.Pending() {
		read, write, verb = rpc.MethodMessageGet, rpc.MethodMessageRetry, "send again"
	}
	ctx, release := context.WithCancel(m.ctx)
	p := &prompt{text: editor{label: "Edit:"}, verb: verb, left: release, sent: true}
	m.open(p)
	return func() tea.Msg {
		conn, err := client.Connect(ctx, m.Paths, nil)
		if err == nil {
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			err = conn.Call(ctx, read, rpc.MessageParams{ID: message.ID}, &message)
		}
		return unlessDropped(ctx, func() tea.Cmd {
			if err != nil {
				m.report(err, "")
				m.disarm("The message cannot be edited.")
				return m.close(p)
			}
			if message.Status == rpc.StatusUnconfirmed {
				m.notice = display.Cell{Text: "It may have gone in already: look at the agent first.", Color: display.Yellow}
			}
			p.text.insert(message.Text)
			p.sent, p.submit = false, func(text string) tea.Cmd {
				return q.save(m, p, conn, write, rpc.MessageEditParams{ID: message.ID, Text: text})
			}
			return nil
		})
	}
}

func (q *queue) save(m *model, p *prompt, conn *rpc.Conn, method string, params rpc.MessageEditParams) tea.Cmd {
	if params.Text == "" {
		return p.end(m, errors.New("a message needs a text; x in the queue cancels it"), "")
	}
	return func() tea.Msg {
		err := conn.Call(m.ctx, method, params, &rpc.Message{})
		if errors.Is(err, rpc.ErrClosed) && m.ctx.Err() == nil {
			err = call(m.ctx, m.Paths, method, params, &rpc.Message{})
		}
		return outcome(func() tea.Cmd { return p.end(m, err, q.agent.Name+": message saved") })
	}
}
