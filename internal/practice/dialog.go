package practice

import (
	"slices"
	"strconv"
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

// dialog is an open question.
type dialog struct {
	kind                  rpc.QuestionKind
	counter, text, detail string
	labels                []string
	// allowed does what was asked for, after a yes.
	allowed func() error

	// shown stays false while a draft keeps the dialog back.
	shown    bool
	selected int
	ticked   map[int]bool
	// typing is true while the text field has the keys.
	typing bool
	field  string
}

func (a *Agent) ask(entry Entry, d dialog) {
	a.note(entry)
	d.ticked = map[int]bool{}
	a.turn.asking = &d
	if d.kind == rpc.QuestionApproval || d.kind == rpc.QuestionPlan {
		a.report("blocked:kind=permission")
	} else {
		a.report("blocked:kind=question")
	}
}

// dialog returns the dialog that has the keys, or nil.
func (a *Agent) dialog() *dialog {
	if a.turn == nil || a.turn.asking == nil {
		return nil
	}
	d := a.turn.asking
	if d.shown = d.shown || a.draft == ""; !d.shown {
		return nil
	}
	return d
}

func (a *Agent) pressInDialog(d *dialog, key Key) {
	switch {
	case d.typing && edit(&d.field, key), key.Pasted:
		return
	case key.Text == aca.Escape || key.Text == aca.CtrlC:
		a.interrupt()
	case key.Text == aca.Enter:
		a.pick(d)
	case d.typing:
	case key.Text == aca.Up:
		d.selected = max(d.selected-1, 0)
	case key.Text == aca.Down:
		d.selected = min(d.selected+1, len(d.labels)-1)
	case key.Text == aca.Tab:
		d.typing = d.labels[d.selected] == LabelNo
	case key.Text == " " && d.kind == rpc.QuestionMulti:
		d.ticked[d.selected] = !d.ticked[d.selected]
	default:
		number, err := strconv.Atoi(key.Text)
		if err != nil || number < 1 || number > len(d.labels) {
			return
		}
		if d.selected = number - 1; d.kind == rpc.QuestionMulti {
			d.ticked[d.selected] = !d.ticked[d.selected]
		} else {
			a.pick(d)
		}
	}
}

// pick gives the selected answer, or opens the text field that it needs.
func (a *Agent) pick(d *dialog) {
	label := d.labels[d.selected]
	answer := label
	switch {
	case d.kind == rpc.QuestionMulti:
		answer = strings.Join(slices.DeleteFunc(slices.Clone(d.labels), func(label string) bool {
			return !d.ticked[slices.Index(d.labels, label)]
		}), ", ")
	case label == LabelOther && d.field == "":
		d.typing = true
		return
	case label == LabelOther:
		answer = d.field
	case d.field != "":
		answer += ": " + d.field
	}
	a.note(Entry{Type: EntryAnswer, Text: answer})
	a.turn.asking, a.turn.answers = nil, append(a.turn.answers, answer)
	if label == LabelNo && d.field == "" {
		a.interrupt()
		return
	}
	a.report("working")
	if label != LabelNo && d.allowed != nil {
		if err := d.allowed(); err != nil {
			a.failTurn(err)
			return
		}
	}
	a.advance()
}
