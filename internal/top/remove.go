package top

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func (m *model) proposeRemoval(a rpc.Agent) tea.Cmd {
	params := rpc.RemoveParams{Agent: a.ID, Env: environment()}
	p := &proposal{pager: pager{title: "Remove " + a.Name + "?"}, verb: "remove"}
	if a.Checkout != "" && a.Checkout != a.Project {
		p.switches = []toggle{{"w", "worktree", "Remove its worktree too", &params.Worktree}}
	}
	p.prepare = func(context.Context) tea.Cmd {
		var ls lines
		if a.Process != rpc.ProcessExited {
			ls.say(display.Plain, "It will be stopped.")
		}
		if a.Queued > 0 {
			ls.say(display.Plain, "Its queue of "+display.Count(a.Queued, "message")+" will be cancelled.")
		}
		ls.say(display.Plain, "agentd will forget it. The CLI's own transcript stays.")
		if params.Worktree {
			ls.say(display.Yellow, display.Line(display.Path(a.Checkout))+" will be deleted, unless it has work that is not merged. The branch stays.")
		}
		return p.offer(m, ls, func() tea.Cmd { return m.remove(a, params) })
	}
	return m.propose(p)
}

func (m *model) remove(a rpc.Agent, params rpc.RemoveParams) tea.Cmd {
	m.notice = display.Cell{Text: a.Name + ": removing"}
	return ask(m.ctx, m, rpc.MethodAgentRemove, params, func(removed rpc.Agent, err error) tea.Cmd {
		if m.dialog() == nil && !params.Force && refusedAs(err, "uncommitted", "unmerged") {
			var ls lines
			ls.say(display.Red, err.Error())
			ls.gap()
			ls.say(display.Plain, "If it is removed all the same, that work is put into git first.")
			m.notice, params.Force = display.Cell{}, true
			return m.confirm("Remove "+a.Name+" all the same?", "remove", ls, func() tea.Cmd { return m.remove(a, params) })
		}
		if m.report(err, a.Name+": removed"); params.Force && removed.Warning != "" {
			m.notice.Text += ", and " + removed.Warning
		}
		return nil
	})
}
