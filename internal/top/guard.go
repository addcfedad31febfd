package top

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/internal/client/intent"
)

// pending is what an Enter or a y does if no key follows it.
type pending struct{ do func() tea.Cmd }

// afterPause does something that could answer a question or cost work, unless its key was part of a text.
func (m *model) afterPause(do func() tea.Cmd) tea.Cmd {
	p := &pending{do}
	m.pending = p
	return tea.Tick(intent.Pause, func(time.Time) tea.Msg { return p })
}

func (m *model) paused(p *pending) tea.Cmd {
	if m.pending != p {
		return nil
	}
	m.pending = nil
	return p.do()
}

// admit reports whether a key may count towards an answer, and says so if it may not.
func (m *model) admit() bool {
	wasArmed := m.guard.Armed()
	if m.guard.Admit(m.now) {
		return true
	}
	if wasArmed {
		m.disarm("That key came too soon after the screen changed.")
	}
	return false
}

func (m *model) disarm(why string) {
	if m.guard.Armed() || m.disarmedBy == "" {
		m.disarmedBy = why
	}
	m.guard.Disarm()
	m.pending = nil
}

func (m *model) stray(key tea.KeyPressMsg) {
	m.disarm(fmt.Sprintf("%q is not a key here.", key.String()))
}

// warning is the notice for as long as keys are off.
func (m *model) warning() display.Cell {
	text := m.disarmedBy + " Keys are off until an arrow, Tab or Esc."
	if _, answering := m.dialog().(*form); answering && m.input() != nil {
		text = m.disarmedBy + " Press Tab, and then Enter, to answer."
	}
	return display.Cell{Text: text, Color: display.Yellow}
}

// watchSelection notes an agent or a question that has come under the cursor by itself.
func (m *model) watchSelection(byKey bool) {
	was := m.underCursor
	m.underCursor = [2]string{m.selected}
	if a := m.agent(m.selected); a != nil && a.Question != nil {
		m.underCursor[1] = a.Question.ID
	}
	if _, answering := m.dialog().(*form); answering {
		return
	}
	slid, asks := was[0] != "" && was[0] != m.selected, m.underCursor[1] != "" && was != m.underCursor
	if !byKey && (slid || asks) {
		m.guard.Changed(m.now)
	}
}

// wakeWhenReady has the hints redrawn when the keys that decide start to count.
func (m *model) wakeWhenReady() tea.Cmd {
	at := m.guard.ReadyAt()
	if m.dialog() == nil || !at.After(m.now) {
		return nil
	}
	return tea.Tick(at.Sub(m.now), func(time.Time) tea.Msg { return wake(at) })
}
