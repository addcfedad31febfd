// Package cursor describes Cursor CLI, and the Cursor editor's store of chats.
package cursor

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"time"

	"agentd/aca"
	"agentd/aca/internal/argv"
	"agentd/aca/internal/prompt"
	"agentd/internal/terminal/rows"
)

// New returns the description of Cursor CLI.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:         "cursor",
		Name:         "Cursor CLI",
		Experimental: true,
		// It is also installed as "agent", a name too common to claim.
		Programs:  []string{"cursor-agent"},
		Packages:  []string{"/cursor-agent/versions/"},
		Checked:   "2026.11.05",
		ParentEnv: []string{"CURSOR_AGENT"},

		Read:       read,
		ShowsTurns: true,
		Input: aca.Input{
			Compose:    compose,
			PasteLabel: regexp.MustCompile(`\[Pastedtext#\d+[^\]]*\]`),
			SubmitGap:  150 * time.Millisecond,
			Clear:      rows.Backspaces,
			Interrupt:  []string{aca.CtrlC},
			Answer:     answer,
		},

		Launch:     launch,
		ReadStatus: readStatus,
		Transcripts: &aca.Transcripts{
			Roots:     roots,
			Depth:     4,
			Identify:  identify,
			NewReader: newReader,
			Locate:    locate,
		},
	}
}

func compose(text string, command bool) ([]string, error) {
	start := strings.TrimSpace(text)
	switch {
	case command && strings.HasPrefix(start, "!"):
		return nil, errors.New("a pasted ! is text to Cursor, not a shell command: type it with agentd keys")
	case strings.HasPrefix(start, "&"):
		return nil, errors.New("a leading & may hand the message to Cursor's cloud agent: start with another word")
	case !command && prompt.IsCommand(start):
		return nil, errors.New("a leading /word is a command to Cursor: start with another word, or send it with --command")
	}
	return []string{prompt.Close(text)}, nil
}

func launch(l aca.Launch) (aca.Launched, error) {
	if l.Resume == nil {
		return aca.Launched{Args: l.Args}, nil
	}
	if _, err := os.Stat(l.Resume.Path); err != nil && l.HadTurn {
		return aca.Launched{}, l.Lost()
	}
	given := argv.Parse(l.Args, "--continue", "--force", "-f", "--yolo", "--trust", "--approve-mcps", "--plan", "--print", "-p")
	flags := given.Without(argv.Word, "--resume", "--continue")
	return aca.Launched{Args: append([]string{"--resume", l.Resume.SessionID}, flags...), SessionID: l.Resume.SessionID}, nil
}
