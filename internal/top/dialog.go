package top

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// dialog is a mode in which keys mean something else than in the list. Only a key or its own
// success closes it, so that what a person is typing into it never runs as commands.
type dialog interface {
	// press takes any key but Escape.
	press(*model, tea.KeyPressMsg) tea.Cmd
	// input returns where typed and pasted text goes, or nil.
	input() *editor
	footer() string
}

// A dialog may also be any of these.
type (
	// refresher catches up with the model after each change.
	refresher interface{ refresh(*model) tea.Cmd }
	// leaver has something to end or to keep when it closes.
	leaver interface{ leave(*model) }
	// paged takes the place of the list, also while a dialog that only takes a text is open above it.
	paged interface{ page() *pager }
)

// dialog returns the one that has the keys, or nil.
func (m *model) dialog() dialog {
	if len(m.dialogs) == 0 {
		return nil
	}
	return m.dialogs[len(m.dialogs)-1]
}

func (m *model) open(d dialog) tea.Cmd {
	m.dialogs, m.scroll = append(m.dialogs, d), 0
	return nil
}

// close closes a dialog if it is still open, and leaves those above it.
func (m *model) close(d dialog) tea.Cmd {
	if i := slices.Index(m.dialogs, d); i >= 0 {
		m.dialogs, m.scroll = slices.Delete(m.dialogs, i, i+1), 0
		if l, ok := d.(leaver); ok {
			l.leave(m)
		}
	}
	return nil
}

func (m *model) back() tea.Cmd { return m.close(m.dialog()) }

func (m *model) backToList() tea.Cmd {
	for len(m.dialogs) > 0 {
		m.back()
	}
	return nil
}

// pager returns the one that is in view, or nil.
func (m *model) pager() *pager {
	for _, d := range slices.Backward(m.dialogs) {
		switch d := d.(type) {
		case paged:
			return d.page()
		case *help, *starter:
			return nil
		}
	}
	return nil
}

func (m *model) input() *editor {
	if d := m.dialog(); d != nil {
		return d.input()
	}
	return nil
}

func (m *model) refreshDialogs() tea.Cmd {
	var cmds []tea.Cmd
	for _, d := range m.dialogs {
		if r, ok := d.(refresher); ok {
			cmds = append(cmds, r.refresh(m))
		}
	}
	return tea.Batch(cmds...)
}

// prompt takes a text for the screen beneath it.
type prompt struct {
	text editor
	// verb says what Enter does.
	verb   string
	submit func(text string) tea.Cmd
	// left is called, if there is one, when the prompt closes.
	left func()
	// sent is true while the text is on its way. If it is refused, it is still there to be mended.
	sent bool
}

func (p *prompt) input() *editor { return &p.text }

func (p *prompt) footer() string { return "enter " + p.verb + "  esc back  alt+enter new line" }

func (p *prompt) press(_ *model, key tea.KeyPressMsg) tea.Cmd {
	switch {
	case p.sent:
	case key.String() != "enter":
		p.text.press(key)
	default:
		p.sent = true
		return p.submit(p.text.String())
	}
	return nil
}

func (p *prompt) leave(*model) {
	if p.left != nil {
		p.left()
	}
}

// end reports how the submitted text was taken.
func (p *prompt) end(m *model, err error, success string) tea.Cmd {
	if m.report(err, success); err != nil {
		p.sent = false
		return nil
	}
	return m.close(p)
}
