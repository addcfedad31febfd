package top

import (
	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// alert rings the bell, and has a terminal that is out of sight show a notification. It passes over
// an event whose agent needs nobody by now, as after a long attach.
func (m *model) alert(events []rpc.AgentEvent) tea.Cmd {
	var cmds []tea.Cmd
	for _, event := range events {
		if a := m.agent(event.Agent.ID); a != nil && a.NeedsYou && !m.Quiet {
			cmds = append(cmds, tea.SendNotification(tea.Notification{Title: "agentd", Body: display.Line(event.Text), OnlyWhenUnfocused: true}))
		}
	}
	if len(cmds) == 0 {
		return nil
	}
	return tea.Batch(append(cmds, tea.Raw("\a"))...)
}
