package top

import (
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/rpc"
)

// composer takes a message for one agent.
type composer struct {
	agent rpc.Agent
	text  editor
}

func (m *model) compose(a rpc.Agent) tea.Cmd {
	c := &composer{agent: a, text: editor{label: "To " + a.Name + ":"}}
	c.text.insert(m.drafts[a.ID])
	delete(m.drafts, a.ID)
	return m.open(c)
}

func (c *composer) input() *editor { return &c.text }

func (*composer) footer() string { return "enter send  esc back  alt+enter new line" }

func (c *composer) press(m *model, key tea.KeyPressMsg) tea.Cmd {
	if key.String() != "enter" {
		c.text.press(key)
		return nil
	}
	text := c.text.String()
	if m.open(nil); strings.TrimSpace(text) == "" {
		return nil
	}
	earlier, sent := m.lastSend, make(chan struct{})
	m.lastSend = sent
	return func() tea.Msg {
		defer close(sent)
		if earlier != nil {
			<-earlier
		}
		message, err := client.Send(m.ctx, m.Paths, rpc.SendParams{Agent: c.agent.ID, Text: text}, time.Time{})
		return outcome(func(m *model) {
			if err != nil {
				m.drafts[c.agent.ID], err = text, fmt.Errorf("not sent (s has your text): %w", err)
			}
			if m.report(err, c.agent.Name+": message accepted"); message.HeldBy != "" {
				m.notice.Text += ", " + display.Hold(message.HeldBy, c.agent.Name)
			}
		})
	}
}
