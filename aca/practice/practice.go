// Package practice describes agentd's own practice agent, which `agentd practice` runs.
package practice

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/google/uuid"

	"agentd/aca"
	"agentd/aca/internal/argv"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// New returns the description of the practice agent.
func New() *aca.CLI {
	return &aca.CLI{
		Kind: "practice",
		Name: "Practice agent (no AI)",
		// It has no program of its own to find on PATH, but a link of this name is known in a shell.
		Packages: []string{"/practice-agent"},

		Read:       read,
		ShowsTurns: true,
		Input: aca.Input{
			Compose:     compose,
			SendsInTurn: true,
			Clear:       func(aca.Reading) string { return aca.CtrlU },
			Interrupt:   []string{aca.Escape},
			Answer:      answer,
		},
		Launch:      launch,
		Transcripts: transcripts(),
	}
}

const sessionFlag = "--session"

func launch(l aca.Launch) (aca.Launched, error) {
	args := argv.Parse(l.Args)
	session, _ := args.Find(sessionFlag)
	if l.Resume != nil {
		if _, err := os.Stat(l.Resume.Path); err != nil && l.HadTurn {
			return aca.Launched{}, l.Lost()
		}
		session = l.Resume.SessionID
	}
	session = cmp.Or(session, uuid.NewString())
	return aca.Launched{Args: append(args.Without(sessionFlag), sessionFlag, session), SessionID: session}, nil
}

func compose(text string, command bool) ([]string, error) {
	if !command && strings.HasPrefix(text, "/") {
		text = " " + text
	}
	return []string{text}, nil
}

func answer(reading aca.Reading, _ *screen.Snapshot, given aca.Answer) (aca.Step, error) {
	options := reading.Question.Options
	digit := func(index int) string { return string(rune('1' + index)) }
	if reading.Question.Kind == rpc.QuestionMulti {
		for i, option := range options {
			if option.Ticked != slices.Contains(given.Options, i) {
				return aca.Step{Key: digit(i)}, nil
			}
		}
		return aca.Step{Key: aca.Enter, Decides: true}, nil
	}
	want := given.Options[0]
	if reading.Dialog.Focus == focusField {
		switch field := aca.Squeeze(reading.Dialog.Field); {
		case rows.Selected(options) != want:
			return aca.Step{}, rpc.Errorf(rpc.CodeRefused, "fieldOpen", "another option's text field is open; finish that answer in the terminal")
		case field == "" && given.Text != "":
			return aca.Step{Paste: given.Text}, nil
		case !strings.HasSuffix(aca.Squeeze(given.Text), field):
			return aca.Step{Key: aca.CtrlU}, nil
		}
		return aca.Step{Key: aca.Enter, Decides: true}, nil
	}
	if given.Text == "" || options[want].Takes == rpc.TakesText {
		return aca.Step{Key: digit(want), Decides: given.Text == ""}, nil
	}
	if step, moves := rows.Towards(options, want); moves {
		return step, nil
	}
	return aca.Step{Key: aca.Tab}, nil
}
