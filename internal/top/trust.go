package top

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// onceTrusted goes on at once, or after the person has seen a project's commands and agreed to them.
func (m *model) onceTrusted(where rpc.ProjectParams, goOn func() tea.Cmd) tea.Cmd {
	p := &proposal{pager: pager{title: "The project"}, verb: "trust"}
	p.prepare = func(ctx context.Context) tea.Cmd {
		return ask(ctx, m, rpc.MethodProjectGet, where, func(project rpc.Project, err error) tea.Cmd {
			switch {
			case err != nil:
				m.report(err, "")
				return m.close(p)
			case project.Trusted:
				m.close(p)
				return goOn()
			}
			p.title = "Trust this project?"
			trust, beneath := rpc.TrustParams{Agent: where.Agent, Cwd: where.Cwd, Host: where.Host, Digest: project.Digest}, len(m.dialogs)-1
			return p.offer(m, describeProject(project), func() tea.Cmd {
				return ask(m.ctx, m, rpc.MethodProjectTrust, trust, func(_ rpc.Project, err error) tea.Cmd {
					if m.report(err, "The project is trusted."); err != nil || len(m.dialogs) != beneath {
						return nil
					}
					return goOn()
				})
			})
		})
	}
	return m.propose(p)
}

func describeProject(project rpc.Project) (ls lines) {
	ls.say(display.Yellow, display.Line(display.Path(project.File))+" has commands, which will run as you.")
	if len(project.Setup) > 0 {
		ls.gap()
		ls.say(display.Bold, "In each new worktree")
	}
	for _, command := range project.Setup {
		ls.quote(command)
	}
	if project.Check != "" {
		ls.gap()
		ls.say(display.Bold, "Before each landing")
		ls.quote(project.Check)
	}
	return ls
}
