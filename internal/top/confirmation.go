package top

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// confirmation asks before it stops an agent, or interrupts one that asks, which would refuse its question.
type confirmation struct {
	agent rpc.Agent
	// verb, doing and done word the request.
	method, verb, doing, done string
	// helpers are those that a stop could take too.
	helpers []rpc.Agent
}

func (m *model) confirmStop(a rpc.Agent) tea.Cmd {
	return m.openConfirmation(&confirmation{a, rpc.MethodAgentStop, "Stop", "stopping", "stopped", rpc.RunningHelpers(m.agents, a.ID)})
}

func (m *model) interrupt(a rpc.Agent) tea.Cmd {
	switch {
	case a.Activity == rpc.ActivityWaiting:
		return m.openConfirmation(&confirmation{a, rpc.MethodAgentInterrupt, "Interrupt", "interrupting", "interrupted", nil})
	case m.admit():
		return m.afterPause(func() tea.Cmd { return m.requestOf(a, rpc.MethodAgentInterrupt, "interrupted") })
	}
	return nil
}

func (m *model) openConfirmation(c *confirmation) tea.Cmd {
	if c.agent.Activity == rpc.ActivityWaiting {
		m.guard.Opened(m.now)
	}
	return m.open(c)
}

func (*confirmation) input() *editor { return nil }

func (c *confirmation) question() string {
	question := c.verb + " " + display.Line(c.agent.Name) + "?"
	if len(c.helpers) > 0 {
		question += " It has " + display.Helpers(c.helpers) + "."
	}
	return question
}

func (c *confirmation) footer() string {
	if len(c.helpers) > 0 {
		return "y stop it alone  h with its helpers  n keep"
	}
	return "y " + strings.ToLower(c.verb) + "  n keep"
}

func (c *confirmation) press(m *model, key tea.KeyPressMsg) tea.Cmd {
	m.close(c)
	name := strings.ToLower(key.String())
	withHelpers := name == "h" && len(c.helpers) > 0
	switch yes := name == "y" || withHelpers; {
	case yes && m.admit():
		return m.afterPause(func() tea.Cmd {
			m.notice = display.Cell{Text: c.agent.Name + ": " + c.doing}
			if withHelpers {
				return m.request(c.method, rpc.StopParams{Agent: c.agent.ID, Helpers: true}, c.agent.Name+": stopped, with its helpers")
			}
			return m.requestOf(c.agent, c.method, c.done)
		})
	case !yes && name != "n":
		m.stray(key)
	}
	return nil
}
