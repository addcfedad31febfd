// Package practice is a stand-in for an AI CLI, for trying agentd with no account. It has
// an input box, turns and questions, but no AI: the first word of a prompt picks a script.
package practice

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"
)

// Options set up one run.
type Options struct {
	// Session is the conversation to start or go on with; empty for a new one.
	Session string
	// Think is how long an ordinary turn takes.
	Think time.Duration
	// Input is read in place of stdin.
	Input io.Reader
	// Intercept sees each key first, and returns true to keep it from the agent.
	Intercept func(*Agent, Key) bool
	// Noted gets each entry of the transcript.
	Noted func(Entry)
	// Lag is how long a prompt that has left the box takes to start its turn.
	Lag time.Duration
}

// Agent is a running practice agent. Its methods are for the goroutine of Run.
type Agent struct {
	options Options
	events  chan func()
	done    chan struct{}
	quit    bool
	err     error

	transcript *os.File
	session    string
	history    []string
	draft      string
	queue      []string
	turn       *turn
	cover      []string
	// signals are the status reports that go out with the next frame.
	signals string
	painted string
}

// Run takes over the terminal until the person quits.
func Run(options Options) error {
	if options.Input == nil {
		options.Input = os.Stdin
	}
	saved, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return errors.New("the practice agent needs a terminal; try: agentd run --kind practice -- agentd practice")
	}
	defer func() { _ = term.Restore(int(os.Stdin.Fd()), saved) }()

	a := &Agent{options: options, events: make(chan func()), done: make(chan struct{})}
	defer close(a.done)
	if err := a.open(options.Session); err != nil {
		return err
	}
	defer func() { _ = a.transcript.Close() }()
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	go a.readKeys()

	a.signals += "\x1b[?2004h\x1b[2J"
	a.report("idle")
	for !a.quit {
		a.draw()
		select {
		case event := <-a.events:
			event()
		case got := <-signals:
			a.quit, a.painted = got != syscall.SIGWINCH, ""
		}
	}
	a.report("clear")
	// The screen is cleared so that a dead agent does not look idle.
	_, _ = os.Stdout.WriteString(a.signals + "\x1b]0;\a\x1b[?2004l\x1b[?25h\x1b[H\x1b[2JTo go on: agentd practice --session " + a.session + "\r\n")
	return a.err
}

// post has the agent's goroutine run an event.
func (a *Agent) post(event func()) {
	select {
	case a.events <- event:
	case <-a.done:
	}
}

func (a *Agent) report(state string) {
	a.signals += "\x1b]7501;state=" + state + ":app=practice\x1b\\"
}

// Cover shows these rows in place of the whole screen, until it is called with none.
func (a *Agent) Cover(rows ...string) { a.cover = rows }
