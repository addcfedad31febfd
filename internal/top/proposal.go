package top

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
)

// proposal shows what a step will do, and does it after a y that stands alone, as an answer must.
type proposal struct {
	pager
	// verb says what y does.
	verb     string
	switches []toggle
	// choice, if there is one, is changed by the arrows to the sides.
	choice *field
	// prepare works the proposal out, again after each switch. It ends in offer or refuse.
	prepare func(context.Context) tea.Cmd
	// do is there only while its description is shown.
	do func() tea.Cmd
}

// toggle is a choice that a key switches.
type toggle struct {
	key, hint, label string
	on               *bool
}

func (m *model) propose(p *proposal) tea.Cmd {
	m.open(p)
	return p.reload(m)
}

// confirm proposes a step whose description is known already.
func (m *model) confirm(title, verb string, description lines, do func() tea.Cmd) tea.Cmd {
	p := &proposal{pager: pager{title: title}, verb: verb}
	p.prepare = func(context.Context) tea.Cmd { return p.offer(m, description, do) }
	return m.propose(p)
}

func (p *proposal) reload(m *model) tea.Cmd {
	p.do = nil
	p.sayOnly(display.Faint, "Working out what this will do…")
	return p.prepare(p.restart(m))
}

func (p *proposal) offer(m *model, description lines, do func() tea.Cmd) tea.Cmd {
	p.lines, p.do = slices.Clone(description), do
	if len(p.switches) > 0 {
		p.lines.gap()
	}
	for _, s := range p.switches {
		box := "[ ] "
		if *s.on {
			box = "[x] "
		}
		p.lines.add(line{gutter: m.Style.Paint(display.Bold, s.key) + " " + box, text: s.label})
	}
	m.guard.Changed(m.now)
	return nil
}

func (p *proposal) refuse(err error) tea.Cmd { return p.sayOnly(display.Red, err.Error()) }

func (p *proposal) chooses() bool { return p.choice != nil && len(p.choice.choices) > 1 }

func (p *proposal) footer() string {
	if p.do == nil {
		return "esc back"
	}
	keys := "y " + p.verb + "  esc back"
	if p.chooses() {
		keys += "  ←→ choose"
	}
	for _, s := range p.switches {
		keys += "  " + s.key + " " + s.hint
	}
	return keys
}

func (p *proposal) press(m *model, key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	switched := slices.IndexFunc(p.switches, func(s toggle) bool { return s.key == name })
	switch {
	case slices.Contains([]string{"up", "down", "home", "end"}, name):
		return p.pager.press(m, key)
	case p.chooses() && (name == "left" || name == "right"):
		p.choice.step(name)
		return p.reload(m)
	case onlyArms(name):
	case name == "n":
		return m.back()
	case p.do == nil, name != "y" && switched < 0:
		m.stray(key)
	case !m.admit():
	case switched >= 0:
		*p.switches[switched].on = !*p.switches[switched].on
		return p.reload(m)
	case p.room < min(len(p.lines), 2):
		m.report(errors.New("this window is too small to show what this will do"), "")
	default:
		return m.afterPause(func() tea.Cmd {
			m.close(p)
			return p.do()
		})
	}
	return nil
}
