// Package fake is the practice agent with faults that a real CLI cannot be made to show,
// and with a log of all that it is given.
package fake

import (
	"encoding/json"
	"flag"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"agentd/aca"
	"agentd/internal/practice"
)

// Program is the name under which a test binary is the fake agent.
const Program = "practice-agent"

// Faults are the ways in which the agent misbehaves. With none, its turns are instant.
type Faults struct {
	// Think is how long an ordinary turn takes.
	Think time.Duration
	// NewlineWithin makes an Enter that soon after a paste add a line.
	NewlineWithin time.Duration
	// BusyAfter is how long the agent looks idle, also in its transcript, after it took a prompt.
	BusyAfter time.Duration
	// Ambushes is how many pastes meet an approval that hides the box. Enter or 1 approves it.
	Ambushes int
	// Deaf never reads the terminal.
	Deaf bool
	// PausesAfter stops the reading of the terminal, until a SIGCONT, when it first has this text.
	PausesAfter string
	// StopsAt has the agent stop itself when it has first read this key or paste, before it acts on it.
	StopsAt string
	// AllModes switches on kitty keys, mouse reports and the alternate screen.
	AllModes bool
}

// Keys that put up a screen that no parser knows. Escape takes it down, and other keys do nothing.
const (
	UnknownScreenKey = "C-g"
	MenuKey          = "C-o"
)

var covers = map[string][]string{
	"\x07": {"Welcome to a release that looks like none before it.", "", "[ begin ]"},
	"\x0f": {"Pick a theme", "", "❯ 1. Dark", "  2. Light", "", "return to adopt it, or bail out"},
}

// EntryInput is the type of a log entry whose Text is one read from the terminal.
// The other entries are those of the transcript.
const EntryInput = "input"

// Args returns the arguments for a run with these faults, which adds to that log.
func Args(faults Faults, log string) []string {
	encoded, _ := json.Marshal(faults)
	return []string{"--faults", string(encoded), "--log", log}
}

// Run is the program. It takes what Args returns, and the practice agent's --session.
func Run(args []string) error {
	var faults Faults
	flags := flag.NewFlagSet(Program, flag.ContinueOnError)
	flags.Func("faults", "Faults as JSON", func(text string) error { return json.Unmarshal([]byte(text), &faults) })
	session, logPath := flags.String("session", "", "the conversation"), flags.String("log", os.DevNull, "the log")
	if err := flags.Parse(args); err != nil {
		return err
	}
	file, err := os.OpenFile(*logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	log := &log{encoder: json.NewEncoder(file)}
	input := io.TeeReader(os.Stdin, log)
	if faults.Deaf {
		input, _ = io.Pipe()
	}
	if faults.PausesAfter != "" {
		input = newPausing(input, faults.PausesAfter)
	}
	if faults.AllModes {
		_, _ = os.Stdout.WriteString("\x1b[?1049h\x1b[>7u\x1b[?1000h\x1b[?1002h\x1b[?1006h")
		defer func() { _, _ = os.Stdout.WriteString("\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[<u\x1b[?1049l") }()
	}
	return practice.Run(practice.Options{
		Session: *session, Think: faults.Think, Lag: faults.BusyAfter,
		Input: input, Noted: log.add, Intercept: (&saboteur{Faults: faults}).intercept,
	})
}

type saboteur struct {
	Faults
	pastedAt time.Time
	covered  bool
}

func (s *saboteur) intercept(agent *practice.Agent, key practice.Key) bool {
	if s.StopsAt != "" && key.Text == s.StopsAt {
		s.StopsAt = ""
		stopSelf()
	}
	switch {
	case s.covered:
		if s.covered = key.Text != aca.Escape; !s.covered {
			agent.Cover()
		}
	case key.Pasted:
		s.pastedAt = time.Now()
		agent.Press(key)
		if s.Ambushes > 0 {
			s.Ambushes--
			agent.Ambush("rm -rf everything")
		}
	case covers[key.Text] != nil:
		s.covered = true
		agent.Cover(covers[key.Text]...)
	case key.Text == aca.Enter && time.Since(s.pastedAt) < s.NewlineWithin:
		agent.Press(practice.Key{Text: "\n"})
	default:
		return false
	}
	return true
}

type log struct {
	mu      sync.Mutex
	encoder *json.Encoder
}

func (l *log) add(entry practice.Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.encoder.Encode(entry)
}

// Write logs input. It is quoted, since a read may end inside a character.
func (l *log) Write(input []byte) (int, error) {
	l.add(practice.Entry{Type: EntryInput, At: time.Now().UTC(), Text: strconv.Quote(string(input))})
	return len(input), nil
}

// Read returns the entries of a log, less a last one that is still being written.
func Read(path string) (entries []practice.Entry, err error) {
	data, err := os.ReadFile(path)
	for line := range strings.Lines(string(data)) {
		if !strings.HasSuffix(line, "\n") {
			break
		}
		var entry practice.Entry
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			return nil, err
		}
		if entry.Type == EntryInput {
			entry.Text, _ = strconv.Unquote(entry.Text)
		}
		entries = append(entries, entry)
	}
	return entries, err
}
