package top

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// proposeHandoff offers the installed CLIs, with the agent's own last.
func (m *model) proposeHandoff(a rpc.Agent) tea.Cmd {
	to := &field{}
	p := &proposal{pager: pager{title: "Hand the work of " + a.Name + " over?"}, verb: "hand over", choice: to}
	offer := func() tea.Cmd {
		params := rpc.HandoffParams{Agent: a.ID, To: to.value(), Env: environment()}
		var ls lines
		ls.say(display.Bold, "To "+params.To)
		ls.gap()
		ls.say(display.Plain, "It starts in the same folder, with a brief of the work so far, and gets the queue and what is to review.")
		if a.Managed && a.Process != rpc.ProcessExited {
			ls.say(display.Plain, a.Name+" will be stopped.")
		}
		return p.offer(m, ls, func() tea.Cmd { return m.handOff(a, params) })
	}
	p.prepare = func(ctx context.Context) tea.Cmd {
		if to.choices != nil {
			return offer()
		}
		return ask(ctx, m, rpc.MethodKindList, rpc.KindListParams{Env: environment(), Host: a.Host}, func(list rpc.KindList, err error) tea.Cmd {
			if to.choices = takers(list, a.Kind); err == nil && to.choices == nil {
				err = errors.New("there is no CLI to hand over to; agentd doctor says which ones agentd knows")
			}
			if err != nil {
				return p.refuse(err)
			}
			return offer()
		})
	}
	return m.propose(p)
}

func takers(list rpc.KindList, own string) []string {
	var others, last []string
	for _, kind := range list.Kinds {
		if kind.Installed && kind.Kind == own {
			last = append(last, kind.Kind)
		} else if kind.Installed {
			others = append(others, kind.Kind)
		}
	}
	return slices.Concat(others, last)
}

func (m *model) handOff(a rpc.Agent, params rpc.HandoffParams) tea.Cmd {
	m.notice = display.Cell{Text: a.Name + ": handing over to " + params.To}
	return ask(m.ctx, m, rpc.MethodAgentHandoff, params, func(next rpc.Agent, err error) tea.Cmd {
		if m.dialog() == nil && !params.Force && refusedAs(err, "maybeInUse") {
			var ls lines
			ls.say(display.Red, err.Error())
			m.notice, params.Force = display.Cell{}, true
			return m.confirm("Hand its work over all the same?", "hand over", ls, func() tea.Cmd { return m.handOff(a, params) })
		}
		if m.report(err, next.Name+": has taken over from "+a.Name); next.Warning != "" {
			m.notice.Text += ", but " + next.Warning
		}
		return nil
	})
}
