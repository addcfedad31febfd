package top

import (
	"errors"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"agentd/rpc"
)

// form answers the question as it stood when the form opened, by that question's id.
type form struct {
	agent    rpc.Agent
	question rpc.Question
	// cursor starts on no option, so that an Enter too many answers nothing.
	cursor int
	// picked are the numbers of the options given, and text is there while they wait for one.
	picked []int
	text   *editor
	sent   bool
}

func (m *model) openQuestion(a rpc.Agent) tea.Cmd {
	if a.Question == nil || !a.Managed {
		m.report(errors.New(a.Name+" asks nothing that can be answered from here"), "")
		return nil
	}
	m.guard.Opened(m.now)
	return m.openForm(a, *a.Question)
}

func (m *model) openForm(a rpc.Agent, question rpc.Question) tea.Cmd {
	question.Options = slices.Clone(question.Options)
	f := &form{agent: a, question: question, cursor: -1}
	if len(question.Options) == 0 {
		f.text = &editor{label: "Answer:"}
		m.disarm("Any text would answer this.")
	}
	return m.open(f)
}

// refresh takes the rest of a command, which may come after its question.
func (f *form) refresh(m *model) tea.Cmd {
	if a := m.agent(f.agent.ID); a != nil && a.Question != nil && a.Question.ID == f.question.ID && f.question.Cut {
		f.question.Detail = a.Question.Detail
		f.question.Cut = a.Question.Cut || len(a.Question.Options) != len(f.question.Options)
	}
	return nil
}

func (f *form) input() *editor { return f.text }

func (f *form) footer() string {
	switch {
	case f.sent:
		return "esc back"
	case f.text != nil:
		return "enter answer  esc back"
	case f.question.Kind == rpc.QuestionMulti:
		return "enter answer  esc back  1-9/space tick  ↑↓ move"
	}
	return "enter answer  esc back  1-9/↑↓ choose"
}

func (f *form) press(m *model, key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	number, _ := strconv.Atoi(name)
	isNumber := 1 <= number && number <= len(f.question.Options)
	switch {
	case f.sent:
		m.disarm("A key came while the answer was on its way.")
	case f.text != nil:
		return f.pressInText(m, key)
	case onlyArms(name):
	case (name == "up" || name == "down") && !m.guard.Noticed(m.now):
		m.admit()
	case name == "up":
		f.move(-1)
	case name == "down":
		f.move(1)
	case !isNumber && name != "enter" && !f.actsAtCursor(name):
		m.stray(key)
	case !m.admit():
	case name == "k":
		f.move(-1)
	case name == "j":
		f.move(1)
	case isNumber:
		f.cursor = number - 1
		f.toggle()
	case name == "space":
		f.toggle()
	default:
		return f.pick(m)
	}
	return nil
}

// actsAtCursor matches the keys that prose is full of, which count only once an option is chosen.
func (f *form) actsAtCursor(name string) bool {
	return f.cursor >= 0 && (name == "j" || name == "k" || name == "space" && f.question.Kind == rpc.QuestionMulti)
}

func (f *form) move(rows int) { f.cursor = min(max(f.cursor+rows, 0), len(f.question.Options)-1) }

// pressInText keeps what is typed even when it ran on from the choice. Only its Enter is then off.
func (f *form) pressInText(m *model, key tea.KeyPressMsg) tea.Cmd {
	if key.String() != "enter" {
		if f.text.press(key); key.Text != "" {
			m.admit()
		}
	} else if m.guard.Armed() {
		return f.submit(m)
	}
	return nil
}

// isBox counts a checkbox list's free text as one of its boxes.
func (f *form) isBox(option rpc.Option) bool {
	return option.Takes == rpc.TakesTick || (option.Takes == rpc.TakesText && f.question.Kind == rpc.QuestionMulti)
}

func (f *form) toggle() {
	if option := &f.question.Options[f.cursor]; f.isBox(*option) {
		option.Ticked = !option.Ticked
	}
}

// pick settles the options, and submits them unless they may have a text.
func (f *form) pick(m *model) tea.Cmd {
	f.picked = nil
	for i, option := range f.question.Options {
		if i == f.cursor && !f.isBox(option) {
			f.picked = []int{i + 1}
			break
		}
		if option.Ticked && f.isBox(option) {
			f.picked = append(f.picked, i+1)
		}
	}
	if len(f.picked) == 0 {
		m.disarm("No option is chosen.")
		return nil
	}
	for _, number := range f.picked {
		if option := f.question.Options[number-1]; option.Takes == rpc.TakesText {
			f.text = &editor{label: "Your text:"}
		} else if option.Note {
			f.text = &editor{label: "A note (optional):"}
		}
	}
	if f.text != nil {
		m.guard.Opened(m.now)
		return nil
	}
	return f.submit(m)
}

func (f *form) submit(m *model) tea.Cmd {
	if l := m.layOut(); l.room < min(len(l.pane), 2) {
		m.report(errors.New("this window is too small to show the question"), "")
		return nil
	}
	return m.afterPause(func() tea.Cmd { return f.send(m) })
}

func (f *form) send(m *model) tea.Cmd {
	params := rpc.AnswerParams{Agent: f.agent.ID, Question: f.question.ID, Options: f.picked}
	if f.text != nil {
		params.Text = f.text.String()
	}
	f.sent = true
	return ask(m.ctx, m, rpc.MethodAgentAnswer, params, func(result rpc.AnswerResult, err error) tea.Cmd {
		f.sent = false
		m.guard.Changed(m.now)
		if m.report(err, f.agent.Name+": answered"); m.dialog() != f || err != nil {
			return nil
		}
		if m.close(f); result.Next != nil {
			return m.openForm(f.agent, *result.Next)
		}
		m.selectNextAsker(f.agent.ID)
		return nil
	})
}

// selectNextAsker moves on to the next agent that waits for an answer, if there is one.
func (m *model) selectNextAsker(answered string) {
	for i := range m.rows {
		at := (m.position() + 1 + i) % len(m.rows)
		if a := m.rows[at]; a.ID != answered && a.Managed && a.Activity == rpc.ActivityWaiting {
			m.selectRow(at)
			return
		}
	}
}

// stale reports whether the agent has moved on from the form's question.
func (f *form) stale(m *model) bool {
	a := m.agent(f.agent.ID)
	return !f.sent && (a == nil || a.Question == nil || a.Question.ID != f.question.ID)
}
