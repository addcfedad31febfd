package top

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func (m *model) proposeLanding(a rpc.Agent) tea.Cmd {
	return m.proposeLandingWith(a.Name, rpc.LandParams{Agent: a.ID, Env: environment()})
}

func (m *model) proposeLandingWith(name string, params rpc.LandParams) tea.Cmd {
	p := &proposal{pager: pager{title: "Land " + name + "?"}, verb: "land", switches: []toggle{
		{"s", "squash", "Squash it into one commit", &params.Squash},
		{"k", "keep", "Keep the agent and its worktree", &params.Keep},
		{"f", "fix", "Have the agent fix a conflict or a failed check", &params.Fix},
	}}
	p.prepare = func(ctx context.Context) tea.Cmd {
		dry := params
		dry.DryRun = true
		return ask(ctx, m, rpc.MethodAgentLand, dry, func(plan rpc.Landing, err error) tea.Cmd {
			if err != nil {
				return p.refuse(err)
			}
			if plan.Untrusted {
				m.close(p)
				return m.onceTrusted(rpc.ProjectParams{Agent: params.Agent}, func() tea.Cmd { return m.proposeLandingWith(name, params) })
			}
			shown := params
			shown.Into = plan.Into
			return p.offer(m, describeLanding(plan), func() tea.Cmd { return m.land(name, shown) })
		})
	}
	return m.propose(p)
}

func describeLanding(plan rpc.Landing) (ls lines) {
	for i, step := range plan.Steps {
		ls.add(line{gutter: fmt.Sprintf("%d. ", i+1), text: step})
	}
	list := func(heading string, color display.Color, items []string) {
		if len(items) > 0 {
			ls.gap()
			ls.say(display.Bold, heading)
		}
		for _, item := range items {
			ls.item(color, item)
		}
	}
	var commits []string
	for _, commit := range plan.Commits {
		commits = append(commits, fmt.Sprintf("%.8s %s", commit.ID, commit.Subject))
	}
	list("Conflicts", display.Red, plan.Conflicts)
	list("Commits", display.Plain, commits)
	list("Not committed yet", display.Plain, plan.Uncommitted)
	return ls
}

func (m *model) land(name string, params rpc.LandParams) tea.Cmd {
	return runJob(m, "Landing "+name, rpc.MethodAgentLand, params, func(j *job, landed rpc.Landing, err error) tea.Cmd {
		if err != nil {
			j.title = name + " has not landed"
			j.keys = []binding{{"f", "have it fixed", "land again, and have the agent fix what is in the way", func(m *model) tea.Cmd {
				m.close(j)
				params.Fix = true
				return m.proposeLandingWith(name, params)
			}}}
			return j.fail(m, err)
		}
		m.report(nil, fmt.Sprintf("%s: landed %s on %s", name, display.Count(len(landed.Commits), "commit"), landed.Into))
		if landed.Warning != "" {
			m.notice = display.Cell{Text: m.notice.Text + ". " + landed.Warning, Color: display.Yellow}
		}
		if m.dialog() == j {
			return m.backToList()
		}
		return m.close(j)
	})
}
