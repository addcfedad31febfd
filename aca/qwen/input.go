package qwen

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"

	"agentd/aca"
	"agentd/aca/internal/geminilike"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// fieldWidth is the columns of a question's text field.
const fieldWidth = 50

// appendKey leaves Vim's normal mode at the end of the line. In that mode Backspace erases nothing,
// and Enter sends a long paste's label in place of its text.
const appendKey = "A"

func input() aca.Input {
	return aca.Input{
		Compose:         compose,
		PasteLabel:      pasteLabel(),
		Raw:             true,
		Clear:           clearKeys,
		Insert:          appendKey,
		Interrupt:       []string{aca.Escape},
		NotesInterrupts: true,
		// In Vim mode, the Escape that leaves insert mode must not count as the first of a pair.
		InterruptGap: 600 * time.Millisecond,
		Answer:       answer,
		// A list or a field starts to listen only after it has been drawn.
		StepGap:     60 * time.Millisecond,
		DialogDelay: 200 * time.Millisecond,
	}
}

func clearKeys(reading aca.Reading) string {
	if reading.Normal && reading.Text != "" {
		return appendKey
	}
	return geminilike.ClearKeys(reading)
}

// runsAsCommand reports whether Qwen Code would keep the text from the conversation. It trims a prompt
// before it looks, so a space in front would not help.
func runsAsCommand(text string) bool {
	text = strings.TrimSpace(text)
	return rows.NamesCommand(text) && !strings.HasPrefix(text, commentStart) || slices.Contains(exitWords, text) || sideQuestion().MatchString(text)
}

func compose(text string, command bool) ([]string, error) {
	trimmed := strings.TrimSpace(text)
	switch {
	case command && strings.HasPrefix(trimmed, "!"):
		return nil, errors.New("only a typed ! starts Qwen Code's shell mode; use `agentd keys`")
	case command:
		return rows.PastCompletion(trimmed), nil
	case runsAsCommand(text):
		return nil, errors.New("text that starts with /NAME or ?btw, or is only exit, quit or :q, runs as a command in Qwen Code; " +
			"put a word first, or send it with --command")
	}
	pastes := rows.SplitPaths(text)
	last := len(pastes) - 1
	// A paste that ends in an image's name is taken for a list of images to attach.
	if at := imageName().FindStringIndex(pastes[last]); at != nil {
		pastes = append(pastes[:last:last], pastes[last][:at[0]+1], pastes[last][at[0]+1:])
	}
	// Enter would complete a last word such as /mod, anywhere in the text.
	if strings.HasPrefix(text[strings.LastIndexAny(text, " \t\n")+1:], "/") {
		pastes[len(pastes)-1] += " "
	}
	return rows.PastCompletion(pastes...), nil
}

// answer goes by the arrows: a digit would be typed into the text field, and does not submit a review.
func answer(reading aca.Reading, _ *screen.Snapshot, given aca.Answer) (aca.Step, error) {
	options, want := reading.Question.Options, given.Options[0]
	if reading.Question.Kind == rpc.QuestionMulti {
		field := len(options) - 1
		for i, option := range options[:field] {
			if option.Ticked == slices.Contains(given.Options, i) {
				continue
			}
			if step, moves := rows.Towards(options, i); moves {
				return step, nil
			}
			return rows.Press(" "), nil
		}
		// Enter submits the ticks from any row, but from the field's only if that holds text.
		switch at := rows.Selected(options); {
		case slices.Contains(given.Options, field):
			want = field
		case options[field].Ticked:
			return aca.Step{}, errors.New("the question's text field already holds text; attach to finish or clear it")
		default:
			want = min(at, field-1)
		}
	}
	if step, moves := rows.Towards(options, want); moves {
		return step, nil
	}
	if options[want].Takes != rpc.TakesText {
		return rows.Decide(aca.Enter), nil
	}
	if showsRowOf(reading.Dialog.Field, given.Text) {
		return rows.Decide(aca.Enter), nil
	}
	return rows.Fill(reading.Dialog.Field, given.Text, nil, rows.Decide(aca.Enter))
}

// showsRowOf reports whether a field shows a text that it wraps: by its last row, or for a moment by its first.
func showsRowOf(field, text string) bool {
	const shortestStart = 12
	wraps := displaywidth.String(text) >= fieldWidth || strings.Contains(text, "\n")
	field, text = aca.Squeeze(field), aca.Squeeze(text)
	return wraps && field != "" && (strings.HasSuffix(text, field) || len(field) >= shortestStart && strings.HasPrefix(text, field))
}
