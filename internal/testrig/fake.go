package testrig

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"agentd/internal/practice"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// Any program with this package doubles as the fake agent, which saves building one.
func init() {
	if filepath.Base(os.Args[0]) != fake.Program {
		return
	}
	if err := fake.Run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Practice returns how to start the practice agent.
func (s *Sandbox) Practice() rpc.StartParams {
	return rpc.StartParams{Kind: "practice", Command: []string{s.Binary, "practice"}}
}

// Fake is a handle on a fake agent. It takes the prompts of practice.Prompts.
type Fake struct {
	*Agent
	log string
}

// FakeCommand returns the command of a fake agent, whose kind is practice.
func (s *Sandbox) FakeCommand(faults fake.Faults, log string) []string {
	s.t.Helper()
	self, err := os.Executable()
	s.must(err)
	program := filepath.Join(s.Bin, fake.Program)
	if err := os.Symlink(self, program); !errors.Is(err, os.ErrExist) {
		s.must(err)
	}
	return append([]string{program}, fake.Args(faults, log)...)
}

// StartFake starts a fake agent.
func (s *Sandbox) StartFake(faults fake.Faults) *Fake {
	s.t.Helper()
	return s.StartFakeWith(rpc.StartParams{}, faults)
}

// StartFakeWith is StartFake with a name, a size or other params.
func (s *Sandbox) StartFakeWith(params rpc.StartParams, faults fake.Faults) *Fake {
	s.t.Helper()
	log := filepath.Join(s.Root, "fake-"+rand.Text()[:8]+".jsonl")
	s.WriteFile(log, "")
	params.Kind, params.Command = "practice", s.FakeCommand(faults, log)
	return &Fake{Agent: s.Start(params), log: log}
}

// Release ends the practice agent's "hold GATE" and the model server's Stall(GATE), now and later.
func (s *Sandbox) Release(gate string) {
	s.t.Helper()
	s.WriteFile(gate, "")
	s.Model.Release(gate)
}

// Log returns all that the agent was given and did, in order.
func (f *Fake) Log() []practice.Entry {
	f.s.t.Helper()
	entries, err := fake.Read(f.log)
	f.s.must(err)
	return entries
}

func (f *Fake) texts(entryType string) (texts []string) {
	f.s.t.Helper()
	for _, entry := range f.Log() {
		if entry.Type == entryType {
			texts = append(texts, entry.Text)
		}
	}
	return texts
}

// Prompts returns the prompt of each turn.
func (f *Fake) Prompts() []string { return f.texts(practice.EntryPrompt) }

// Answers returns each answer that a question got, such as "Yes", "No: a note" or "Lint, Tests".
func (f *Fake) Answers() []string { return f.texts(practice.EntryAnswer) }

// Input returns every byte that the agent has read.
func (f *Fake) Input() string { return strings.Join(f.texts(fake.EntryInput), "") }
