package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"agentd/internal/client/intent"
)

// picker reads a person's answers from their terminal, by the rules of package intent.
type picker struct {
	in    *os.File
	out   io.Writer
	guard intent.Guard
}

// raw runs a function while keys can be read one by one, and are not echoed.
func (p *picker) raw(read func() error) error {
	before, err := term.MakeRaw(int(p.in.Fd()))
	if err != nil {
		return err
	}
	defer func() { _ = term.Restore(int(p.in.Fd()), before) }()
	return read()
}

// keys returns what has been typed, or nothing if no key comes within a limit. Zero is no limit.
func (p *picker) keys(limit time.Duration) ([]byte, error) {
	for limit > 0 {
		var waiting unix.FdSet
		waiting.Set(int(p.in.Fd()))
		timeout := unix.NsecToTimeval(limit.Nanoseconds())
		// On macOS, poll does not work on every terminal.
		if n, err := unix.Select(int(p.in.Fd())+1, &waiting, nil, nil, &timeout); !errors.Is(err, unix.EINTR) {
			if n <= 0 {
				return nil, err
			}
			break
		}
	}
	buffer := make([]byte, 4096)
	n, err := p.in.Read(buffer)
	const ctrlC, ctrlD = "\x03", "\x04"
	if err != nil || bytes.ContainsAny(buffer[:n], ctrlC+ctrlD) {
		return nil, errNotAnswered
	}
	return buffer[:n], nil
}

// awaitPause throws keys away until none has come for that long. Any but those ignored disarm.
func (p *picker) awaitPause(pause time.Duration, ignored string) error {
	return p.raw(func() error {
		for {
			keys, err := p.keys(pause)
			if len(keys) == 0 {
				return err
			}
			if len(bytes.Trim(keys, ignored)) > 0 {
				p.guard.Disarm()
			}
		}
	})
}

// awaitArmed waits, if a stray key has come, for one that no prose holds.
func (p *picker) awaitArmed() error {
	if p.guard.Armed() {
		return nil
	}
	return p.raw(func() error {
		_, _ = io.WriteString(p.out, "That looked like typing, so keys are off. Press Tab or an arrow to answer, or Esc to leave it open.\r\n")
		for !p.guard.Armed() {
			keys, err := p.keys(0)
			// A paste may hold a tab, but it comes in one piece with other text.
			switch key := string(keys); {
			case err != nil || key == "\x1b":
				return errNotAnswered
			case key == "\t", len(key) >= 3 && key[0] == '\x1b' && strings.Contains("[O", key[1:2]) && strings.Contains("ABCD", key[2:3]):
				p.guard.Arm()
			}
		}
		return nil
	})
}

// choice reads a line. A pasted line that brings its own Enter disarms.
func (p *picker) choice(prompt string) (line string, err error) {
	err = p.raw(func() error {
		editor := term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{oneByOne{p.in}, p.out}, prompt)
		if cols, rows, err := term.GetSize(int(p.in.Fd())); err == nil && cols > 0 {
			_ = editor.SetSize(cols, rows)
		}
		editor.SetBracketedPasteMode(true)
		defer editor.SetBracketedPasteMode(false)
		line, err = editor.ReadLine()
		if errors.Is(err, term.ErrPasteIndicator) {
			p.guard.Disarm()
		} else if err != nil {
			_, _ = io.WriteString(p.out, "\r\n")
			return errNotAnswered
		}
		return nil
	})
	return strings.TrimSpace(line), err
}

// text reads a line with the terminal's own editing.
func (p *picker) text(prompt string) (string, error) {
	_, _ = io.WriteString(p.out, prompt)
	var line []byte
	for buffer := make([]byte, 4096); !bytes.HasSuffix(line, []byte("\n")); {
		n, err := p.in.Read(buffer)
		if err != nil {
			_, _ = io.WriteString(p.out, "\n")
			return "", errNotAnswered
		}
		line = append(line, buffer[:n]...)
	}
	return strings.TrimSpace(string(line)), checkText(string(line))
}

// oneByOne keeps a line editor from reading past its line, where it would hide what follows.
type oneByOne struct{ io.Reader }

func (r oneByOne) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), 1)]) }
