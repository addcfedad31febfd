package gemini

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentd/aca"
	"agentd/aca/internal/geminilike"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func input() aca.Input {
	return aca.Input{
		Compose:    compose,
		PasteLabel: pasteLabel(),
		// An Enter that follows a paste closely is taken for one of the paste's line ends.
		SubmitGap: 200 * time.Millisecond,
		// On its way to a restart, the CLI may draw its box once more.
		Raw:       true,
		Clear:     geminilike.ClearKeys,
		Interrupt: []string{aca.Escape},
		// In Vim mode, an Escape within half a second of the one that left insert mode only clears the box.
		InterruptGap: 600 * time.Millisecond,
		Answer:       answer,
		// A dialog is drawn before it is ready for the next key, and loses one that comes at once.
		StepGap:     60 * time.Millisecond,
		DialogDelay: 150 * time.Millisecond,
		Rebind:      rebind,
	}
}

func compose(text string, command bool) ([]string, error) {
	trimmed := strings.TrimSpace(text)
	switch {
	case command && strings.HasPrefix(trimmed, "!"):
		return nil, errors.New("only a typed ! starts Gemini CLI's shell mode; use `agentd keys`")
	case command:
		return rows.PastCompletion(trimmed), nil
	case rows.NamesCommand(text) && !strings.HasPrefix(trimmed, commentStart):
		// The prompt is trimmed before it is looked at, so a space would not help.
		return nil, errors.New("text that starts with /NAME may run as a command in Gemini CLI; put a word first, or send it with --command")
	}
	return rows.PastCompletion(rows.SplitPaths(text)...), nil
}

func answer(reading aca.Reading, _ *screen.Snapshot, given aca.Answer) (aca.Step, error) {
	if err := rows.CheckScrolled(reading, given); err != nil {
		return aca.Step{}, err
	}
	if reading.Question.Kind == rpc.QuestionMulti {
		return tick(reading, given)
	}
	return pick(reading, reading.Question.Options, given.Options[0], given.Text)
}

// pick takes an option: by its digit, unless that would go into the text field or could be the start of a longer number.
// A digit is no way to a checkbox either: it moves there in one frame and ticks it in another, so
// that a key pressed between them would take the tick back.
func pick(reading aca.Reading, options []rpc.Option, want int, text string) (aca.Step, error) {
	decides := reading.Question.Kind != rpc.QuestionMulti
	step, moves := rows.Towards(options, want)
	switch {
	case want >= len(options) || options[want].Takes == rpc.TakesText && moves:
		return step, nil
	case options[want].Takes == rpc.TakesText:
		return rows.Fill(reading.Dialog.Field, text, pasteLabel(), rows.Decide(aca.Enter))
	case !moves:
		return aca.Step{Key: aca.Enter, Decides: decides}, nil
	case !decides || reading.Dialog.Focus == focusField || want >= 9 || want == 0 && (len(options) >= 9 || reading.Dialog.More):
		return step, nil
	}
	return rows.Decide(strconv.Itoa(want + 1)), nil
}

// tick puts each box right, from the top, and then goes down to the text field or to Done, either
// of which submits. That also brings into sight what the list has scrolled away.
func tick(reading aca.Reading, given aca.Answer) (aca.Step, error) {
	options := slices.Clone(reading.Question.Options)
	onDone := reading.Dialog.Focus == focusDone
	if onDone {
		if slices.ContainsFunc(given.Options, func(want int) bool { return want >= len(options) }) {
			return rows.Press(aca.Up), nil // to a place where the list shows its end
		}
		options = append(options, rpc.Option{Label: doneLabel, Selected: true})
	}
	// Ticking "All of the above" would also change boxes that are out of sight.
	all := slices.IndexFunc(options, func(o rpc.Option) bool { return o.Label == allLabel })
	for i, option := range options {
		wanted := slices.Contains(given.Options, i) || i < all && slices.Contains(given.Options, all)
		isField := option.Takes == rpc.TakesText
		if i == all || option.Ticked == wanted && (!isField || !wanted) {
			continue
		}
		if isField && !wanted {
			return aca.Step{}, errors.New("the question's text field already holds text; attach to finish or clear it")
		}
		return pick(reading, options, i, given.Text)
	}
	if onDone {
		return rows.Decide(aca.Enter), nil
	}
	return rows.Press(aca.Down), nil
}
