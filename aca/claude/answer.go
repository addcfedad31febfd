package claude

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

var errFieldInUse = errors.New("the question's text field already holds other text; attach to send or clear it")

func answer(reading aca.Reading, snapshot *screen.Snapshot, given aca.Answer) (aca.Step, error) {
	q, form := reading.Question, reading.Dialog
	if len(given.Options) == 0 || slices.Max(given.Options) >= len(q.Options) && !form.More {
		return aca.Step{}, errors.New("the list has no such option")
	}
	if given.Text != "" && !staysInSight(given.Text, snapshot) {
		return aca.Step{}, errors.New("the text is too long to be checked on a terminal of this size: shorten it, or attach with a larger window")
	}
	if q.Kind == rpc.QuestionMulti {
		return tick(reading, given)
	}
	want := given.Options[0]
	// A digit answers in one step, but in a text field it would be text.
	if form.Style == styleNumbered && !q.Cut && want < 9 && given.Text == "" && form.Focus == "" && form.Field == "" {
		return aca.Step{Key: strconv.Itoa(want + 1), Decides: true}, nil
	}
	if step, moves := rows.Towards(q.Options, want); moves {
		return step, nil
	}
	if err := fits(q.Options[want], given.Text); err != nil {
		return aca.Step{}, err
	}
	if form.Focus == focusField {
		if step, needed, err := fill(form.Field, given.Text); needed || err != nil {
			return step, err
		}
	} else if given.Text != "" {
		return aca.Step{Key: aca.Tab}, nil
	}
	return aca.Step{Key: aca.Enter, Decides: true}, nil
}

// staysInSight reports whether a field with this text leaves room for its own number and the
// dialog's hint. A taller one would push the question off the screen before Enter.
func staysInSight(text string, snapshot *screen.Snapshot) bool {
	const besideField, aroundField = 14, 10
	width, height := max(1, snapshot.Cols-besideField), 0
	for line := range strings.SplitSeq(text, "\n") {
		used := width
		for word := range strings.SplitSeq(line, " ") {
			size := displaywidth.String(word) + 1
			if used += size; used > width {
				height, used = height+1+size/width, size%width
			}
		}
	}
	return height <= max(2, len(snapshot.Rows)-aroundField)
}

// fits checks an option that may have been out of sight when the answer was given.
func fits(option rpc.Option, text string) error {
	switch {
	case option.Takes == rpc.TakesText && text == "":
		return errors.New("that option needs a text")
	case option.Takes != rpc.TakesText && !option.Note && text != "":
		return errors.New("that option takes no text")
	}
	return nil
}

// tick goes to each checkbox that is wrong or has not been seen, and then to the button.
func tick(reading aca.Reading, given aca.Answer) (aca.Step, error) {
	options, form := reading.Question.Options, reading.Dialog
	for i, option := range options {
		wanted := slices.Contains(given.Options, i)
		step, needed := aca.Step{Key: " "}, option.Label == "" || option.Ticked != wanted
		if option.Takes == rpc.TakesText {
			if wanted && given.Text == "" || !wanted && given.Text != "" {
				return aca.Step{}, errors.New("a text and the option that takes it must be given together")
			}
			// The field ticks itself when it gets text.
			var err error
			if step, needed, err = fill(form.Field, given.Text); err != nil {
				return step, err
			}
			if wanted && !needed && !option.Ticked {
				return step, errFieldInUse
			}
		}
		switch move, moves := rows.Towards(options, i); {
		case !needed:
		case form.Focus == focusButton:
			return aca.Step{Key: aca.Up}, nil
		case moves:
			return move, nil
		default:
			return step, nil
		}
	}
	if form.Focus != focusButton {
		return aca.Step{Key: aca.Down}, nil
	}
	return aca.Step{Key: aca.Enter, Decides: true}, nil
}

// fill returns the paste that makes a field hold the text, if one is needed.
func fill(field, text string) (step aca.Step, needed bool, err error) {
	has := aca.Squeeze(field)
	switch {
	case has == aca.Squeeze(text):
		return aca.Step{}, false, nil
	case has != "":
		return aca.Step{}, false, errFieldInUse
	}
	if text = closed(text); !strings.HasSuffix(text, `\ `) {
		text = strings.TrimSuffix(text, " ") // a field passes it on, so it stays only where Enter needs it
	}
	return aca.Step{Paste: text}, true, nil
}
