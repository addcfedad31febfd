package copilot

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

var pasteLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[Paste#\d+(-\d+lines)?\]|\[Savedpastedcontenttoworkspace\([^)]+\)id=\d+\]`)
})

// imagePath matches a text that the CLI replaces by the image, if there is one. It joins pastes, so cutting the text up does not help.
var imagePath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^\S+\.(png|jpe?g|gif|webp)$`) })

func input() aca.Input {
	return aca.Input{
		Compose:    compose,
		PasteLabel: pasteLabel(),
		Raw:        true,
		// A backspace in an empty box also leaves shell mode.
		Clear: rows.Backspaces,
		// Two Escapes would take a turn that has said nothing yet out of the transcript.
		Interrupt:   []string{aca.CtrlC},
		Answer:      answer,
		StepGap:     60 * time.Millisecond,
		DialogDelay: 150 * time.Millisecond,
	}
}

// compose refuses what the CLI acts on even behind a space.
func compose(text string, command bool) ([]string, error) {
	trimmed := strings.TrimSpace(text)
	// JavaScript trims a byte order mark too, and the box shows no invisible character.
	start := aca.Squeeze(trimmed[:min(len(trimmed), 1024)])
	switch {
	case command:
		return rows.PastCompletion(trimmed), nil
	case strings.HasPrefix(start, "!") || start == "$":
		return nil, errors.New("text that starts with !, or is only $, runs in a shell; put a word first, or send it with --command")
	case strings.HasPrefix(start, "&"):
		return nil, errors.New("text that starts with & hands the session to GitHub; put a word first, or send it with --command")
	case slices.Contains([]string{"exit", "exitprint", "quit", "help"}, strings.ToLower(start)):
		return nil, errors.New("exit, quit and help alone are commands; put another word first, or send it with --command")
	case imagePath().MatchString(trimmed):
		return nil, errors.New("text that is only the path of an image attaches that image; put a word first")
	case rows.NamesCommand(text):
		return nil, errors.New("text that starts with /NAME may run as a command; put a word first, or send it with --command")
	}
	return rows.PastCompletion(text), nil
}

func answer(reading aca.Reading, _ *screen.Snapshot, given aca.Answer) (aca.Step, error) {
	options := reading.Question.Options
	if reading.Question.Kind == rpc.QuestionMulti {
		return tick(reading, given)
	}
	want := given.Options[0]
	if options[want].Note && given.Text == "" {
		return rows.Decide(aca.Escape), nil // Its empty field ignores Enter.
	}
	if step, moves := rows.Towards(options, want); moves {
		return step, nil
	}
	if given.Text != "" && (reading.Dialog.Style != styleList || !mostOf(given.Text, reading.Dialog.Field)) {
		return rows.Fill(reading.Dialog.Field, given.Text, pasteLabel(), rows.Decide(aca.Enter))
	}
	return rows.Decide(aca.Enter), nil
}

// mostOf reports whether a field shows the text. In a narrow dialog it loses the last column of each row, and its last rows.
func mostOf(text, field string) bool {
	const enough = 60
	rest, shown := aca.Squeeze(text), aca.Squeeze(field)
	if shown == "" || rest == "" || shown[0] != rest[0] || len(shown) < min(enough, len(rest)*3/4+1) {
		return false
	}
	for _, r := range shown {
		var found bool
		if _, rest, found = strings.Cut(rest, string(r)); !found {
			return false
		}
	}
	return true
}

// tick puts each box right, from the top, and submits from the text field or from any box.
func tick(reading aca.Reading, given aca.Answer) (aca.Step, error) {
	options := reading.Question.Options
	for i, option := range options {
		wanted := slices.Contains(given.Options, i)
		step, moves := rows.Towards(options, i)
		switch isField := option.Takes == rpc.TakesText; {
		case isField && !wanted && (option.Ticked || reading.Dialog.Field != ""):
			return aca.Step{}, errors.New("the question's text field already holds text; attach to finish or clear it")
		case isField && !wanted && option.Selected:
			return rows.Press(aca.Up), nil
		case isField && !wanted, !isField && option.Ticked == wanted:
		case moves:
			return step, nil
		case isField:
			return rows.Fill(reading.Dialog.Field, given.Text, pasteLabel(), rows.Decide(aca.Enter))
		default:
			return rows.Press(" "), nil
		}
	}
	return rows.Decide(aca.Enter), nil
}
