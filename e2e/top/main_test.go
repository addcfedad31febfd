// Package top_test types at agentd top in a terminal, and reads its screen.
package top_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentd/internal/practice"
	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/terminal/screen"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// team is a sandbox whose profile "fake" is the fake agent.
type team struct {
	*testrig.Sandbox
	t   *testing.T
	log string
}

func newTeam(t *testing.T) team {
	t.Parallel()
	s := team{Sandbox: testrig.New(t), t: t}
	s.log = filepath.Join(s.Root, "fake.jsonl")
	s.WriteFile(s.log, "")
	command := s.FakeCommand(fake.Faults{}, s.log)
	args, _ := json.Marshal(command[1:])
	s.WriteFile(filepath.Join(s.AgentdHome, "config.toml"), fmt.Sprintf("[agents.fake]\nkind = 'practice'\ncommand = %q\nargs = %s\n", command[0], args))
	return s
}

func (s team) startReady(name string) *testrig.Agent {
	agent := s.Start(rpc.StartParams{Name: name, Kind: "fake"})
	agent.AwaitReady()
	return agent
}

// awaitLogged waits until the fake agents have together logged exactly these texts of one type.
func (s team) awaitLogged(entryType string, want ...string) {
	s.t.Helper()
	s.Eventually(fmt.Sprintf("the %ss %q", entryType, want), func() bool {
		entries, err := fake.Read(s.log)
		entries = slices.DeleteFunc(entries, func(e practice.Entry) bool { return e.Type != entryType })
		return err == nil && slices.EqualFunc(entries, want, func(e practice.Entry, text string) bool { return e.Text == text })
	})
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// terminal is an agentd command in a person's window. A key that top's guard could refuse as too
// early is typed only once the footer offers it, which it does from the moment that the key counts.
type terminal struct{ *attachtest.Window }

func (s team) inTerminal(cols, rows int, args ...string) terminal {
	s.t.Helper()
	window := attachtest.NewWindow(s.t, attachtest.Options{Cols: cols, Rows: rows})
	window.Shell(s.Command(args...))
	return terminal{window}
}

// shows waits for a screen that matches a pattern, in which a dot also matches a line end.
func (w terminal) shows(pattern string) {
	w.Await(pattern, func(term *screen.Terminal) bool {
		return !term.InFrame() && regexp.MustCompile("(?s)"+pattern).MatchString(term.Snapshot().Text())
	})
}

func (w terminal) lacks(text string) {
	w.Await("no "+text, func(term *screen.Terminal) bool {
		return !term.InFrame() && !strings.Contains(term.Snapshot().Text(), text)
	})
}

func (w terminal) text() (text string) {
	w.Await("a whole frame", func(term *screen.Terminal) bool {
		text = term.Snapshot().Text()
		return !term.InFrame()
	})
	return text
}
