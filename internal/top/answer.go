package top

import (
	"errors"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/display"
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
	return m.open(newForm(a, *a.Question))
}

func newForm(a rpc.Agent, question rpc.Question) *form {
	question.Options = slices.Clone(question.Options)
	f := &form{agent: a, question: question, cursor: -1}
	if len(question.Options) == 0 {
		f.text = &editor{label: "Answer:"}
	}
	return f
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
	switch {
	case f.sent:
	case f.text != nil && name == "enter":
		return f.submit(m)
	case f.text != nil:
		f.text.press(key)
	case name == "up", name == "k":
		f.cursor = max(f.cursor-1, 0)
	case name == "down", name == "j":
		f.cursor = min(f.cursor+1, len(f.question.Options)-1)
	case 1 <= number && number <= len(f.question.Options):
		f.cursor = number - 1
		f.toggle()
	case name == "space" && f.cursor >= 0:
		f.toggle()
	case name == "enter":
		return f.pick(m)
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
		m.notice = display.Cell{Text: "choose an option first", Color: display.Yellow}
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
		return nil
	}
	return f.submit(m)
}

func (f *form) submit(m *model) tea.Cmd {
	params := rpc.AnswerParams{Agent: f.agent.ID, Question: f.question.ID, Options: f.picked}
	if f.text != nil {
		params.Text = f.text.String()
	}
	f.sent = true
	return func() tea.Msg {
		var result rpc.AnswerResult
		err := call(m.ctx, m.Paths, rpc.MethodAgentAnswer, params, &result)
		return outcome(func(m *model) {
			f.sent = false
			switch m.report(err, f.agent.Name+": answered"); {
			case m.dialog != f || err != nil:
			case result.Next != nil:
				m.open(newForm(f.agent, *result.Next))
			default:
				m.open(nil)
			}
		})
	}
}

// stale reports whether the agent has moved on from the form's question.
func (f *form) stale(m *model) bool {
	a := m.agent(f.agent.ID)
	return !f.sent && (a == nil || a.Question == nil || a.Question.ID != f.question.ID)
}
