package top

import (
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func telling(tell *bool) []toggle { return []toggle{{"t", "tell", "Tell the agent", tell}} }

// proposeUndo takes the turn and the paths from params. done is called, if there is one, once the files have changed.
func (m *model) proposeUndo(name string, params rpc.UndoParams, done func() tea.Cmd) tea.Cmd {
	p := &proposal{pager: pager{title: "Undo " + name + "'s work?"}, verb: "undo", switches: telling(&params.Tell)}
	// doubt is the refusal that Force overrides.
	var doubt string
	p.prepare = func(ctx context.Context) tea.Cmd {
		dry := params
		dry.DryRun = true
		return ask(ctx, m, rpc.MethodAgentUndo, dry, func(plan rpc.Undo, err error) tea.Cmd {
			switch {
			case !params.Force && refusedAs(err, "approximate", "shared"):
				params.Force, doubt, p.verb = true, err.Error(), "undo all the same"
				return p.prepare(ctx)
			case err != nil:
				return p.refuse(err)
			}
			shown := params
			shown.Turn, shown.Expect = plan.Turn, plan.Token
			return p.offer(m, describeUndo("Undoing", plan, doubt), func() tea.Cmd {
				return ask(m.ctx, m, rpc.MethodAgentUndo, shown, func(undone rpc.Undo, err error) tea.Cmd {
					if m.report(err, fmt.Sprintf("%s: undid turn %d; U in the list takes that back", name, undone.Turn)); err != nil || done == nil {
						return nil
					}
					return done()
				})
			})
		})
	}
	return m.propose(p)
}

func (m *model) proposeRedo(a rpc.Agent) tea.Cmd {
	var tell bool
	p := &proposal{pager: pager{title: "Redo " + a.Name + "'s work?"}, verb: "redo", switches: telling(&tell)}
	p.prepare = func(ctx context.Context) tea.Cmd {
		return ask(ctx, m, rpc.MethodAgentRedo, rpc.RedoParams{Agent: a.ID, Tell: tell, DryRun: true}, func(plan rpc.Undo, err error) tea.Cmd {
			if err != nil {
				return p.refuse(err)
			}
			return p.offer(m, describeUndo("Redoing", plan, ""), func() tea.Cmd {
				return m.request(rpc.MethodAgentRedo, rpc.RedoParams{Agent: a.ID, Tell: tell, Expect: plan.Token}, fmt.Sprintf("%s: redid turn %d", a.Name, plan.Turn))
			})
		})
	}
	return m.propose(p)
}

func describeUndo(doing string, plan rpc.Undo, doubt string) (ls lines) {
	ls.say(display.Red, doubt)
	ls.gap()
	ls.say(display.Bold, fmt.Sprintf("%s turn %d changes %s", doing, plan.Turn, display.Count(len(plan.Files), "file")))
	for _, file := range plan.Files {
		text := fmt.Sprintf("%s %s", file.Path, counts(file.Added, file.Removed, file.Binary))
		if file.Merged {
			text += ", keeping later edits"
		}
		verb := map[string]string{"added": "create", "modified": "change", "deleted": "delete"}[file.Status]
		ls.add(line{gutter: fmt.Sprintf("  %-7s", verb), text: display.Line(text)})
	}
	if len(plan.Notes) > 0 {
		ls.gap()
		ls.say(display.Yellow, strings.Join(plan.Notes, "\n"))
	}
	return ls
}
