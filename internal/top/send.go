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
	// command lets a leading / or ! mean what it does in the CLI.
	command bool
	// at is the message's time, as the person gave it.
	at string
}

func (m *model) compose(a rpc.Agent) tea.Cmd { return m.composeFor(a, "") }

func (m *model) composeFor(a rpc.Agent, at string) tea.Cmd {
	c := &composer{agent: a, at: at, text: editor{label: "To " + a.Name + ":"}}
	if at != "" {
		c.text.label = "To " + a.Name + " at " + display.Line(at) + ":"
	}
	c.text.insert(m.drafts[a.ID])
	delete(m.drafts, a.ID)
	return m.open(c)
}

func (m *model) composeCommand(a rpc.Agent) tea.Cmd {
	return m.open(&composer{agent: a, text: editor{label: "Command for " + a.Name + ":"}, command: true})
}

func (c *composer) input() *editor { return &c.text }

func (*composer) footer() string { return "enter send  esc back  alt+enter new line" }

func (c *composer) leave(m *model) {
	if !c.command && len(c.text.text) > 0 {
		m.drafts[c.agent.ID] = c.text.String()
	}
}

func (c *composer) press(m *model, key tea.KeyPressMsg) tea.Cmd {
	if key.String() != "enter" {
		c.text.press(key)
		return nil
	}
	text := c.text.String()
	switch {
	case strings.TrimSpace(text) == "":
		c.text = editor{}
		return m.close(c)
	case c.command:
		var ls lines
		ls.quote(text)
		ls.gap()
		ls.say(display.Plain, "The CLI takes a leading / as a command of its own, and a leading ! as a line for the shell.")
		return m.confirm("Send "+c.agent.Name+" this command?", "send", ls, func() tea.Cmd { return c.send(m, text) })
	}
	return c.send(m, text)
}

func (c *composer) send(m *model, text string) tea.Cmd {
	c.text = editor{}
	m.close(c)
	earlier, sent := m.lastSend, make(chan struct{})
	m.lastSend = sent
	return func() tea.Msg {
		defer close(sent)
		if earlier != nil {
			<-earlier
		}
		message, err := client.Send(m.ctx, m.Paths, rpc.SendParams{Agent: c.agent.ID, Text: text, Command: c.command, At: c.at}, time.Time{})
		return outcome(func() tea.Cmd {
			if err != nil && !c.command {
				m.drafts[c.agent.ID], err = text, fmt.Errorf("not sent (s has your text): %w", err)
			}
			if m.report(err, c.agent.Name+": message accepted"); message.At.After(m.now) {
				m.notice.Text += ", for " + display.Clock(message.At, m.now)
			} else if message.HeldBy != "" {
				m.notice.Text += ", " + display.Hold(message.HeldBy, c.agent.Name)
			}
			return nil
		})
	}
}
