package top

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client"
	"agentd/rpc"
)

const timeLabel = "At (15:30, +2h, reset, now):"

// composeLater asks for a time, and then for the message.
func (m *model) composeLater(a rpc.Agent) tea.Cmd {
	p := &prompt{text: editor{label: timeLabel}, verb: "write the message"}
	p.submit = func(at string) tea.Cmd {
		m.close(p)
		return m.composeFor(a, strings.TrimSpace(at))
	}
	return m.open(p)
}

// setTime gives a queued message another time, or queues one that failed again for a time.
func (q *queue) setTime(m *model, message rpc.Message) tea.Cmd {
	method := rpc.MethodMessageEdit
	if !message.Status.Pending() {
		method = rpc.MethodMessageRetry
	}
	p := &prompt{text: editor{label: timeLabel}, verb: "set the time"}
	p.submit = func(at string) tea.Cmd {
		params := rpc.MessageEditParams{ID: message.ID, At: cmp.Or(strings.TrimSpace(at), rpc.AtNow)}
		return func() tea.Msg {
			conn, err := client.Connect(m.ctx, m.Paths, nil)
			if err == nil {
				defer func() { _ = conn.Close() }()
				err = client.RequireAt(m.ctx, conn)
			}
			if err == nil {
				err = conn.Call(m.ctx, method, params, &rpc.Message{})
			}
			return outcome(func() tea.Cmd { return p.end(m, err, q.agent.Name+": the time is set") })
		}
	}
	return m.open(p)
}
