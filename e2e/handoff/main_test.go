// Package handoff tests how one agent's work goes to another.
package handoff

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// scene is a repository with the profiles fake and other, which both run the fake agent.
type scene struct {
	repo.Repo
	t *testing.T
}

// newScene has other run a line of shell before it starts.
func newScene(t *testing.T, before string) scene {
	s := scene{repo.New(t), t}
	command := s.FakeCommand(fake.Faults{}, filepath.Join(s.Root, "fake.jsonl"))
	program := filepath.Join(s.Bin, "other")
	s.writeProgram(program, before+"\nexec '"+strings.Join(command, "' '")+"' \"$@\"")
	s.configure("", fmt.Sprintf("[agents.other]\nkind = 'practice'\ncommand = %q\n", program))
	return s
}

func (s scene) writeProgram(path, script string) {
	s.WriteFile(path, "#!/bin/sh\n"+script+"\n")
	if err := os.Chmod(path, 0o700); err != nil {
		s.t.Fatal(err)
	}
}

func (s scene) configure(keys, tables string) {
	path := filepath.Join(s.AgentdHome, "config.toml")
	s.WriteFile(path, keys+"\n"+s.Read(path)+tables)
}

func (s scene) start(flags ...string) *testrig.Agent {
	return s.Agent(s.StartAgent(append([]string{"--name", "api"}, flags...)...).ID)
}

func (s scene) handOff(name string, flags ...string) *testrig.Agent {
	s.t.Helper()
	var next rpc.Agent
	s.RunJSON(&next, append([]string{"handoff", name}, flags...)...)
	return s.Agent(next.ID)
}

// edit has an agent add a line to a file, in a turn of its own.
func edit(agent *testrig.Agent, path string) {
	sent := agent.Send("edit " + path)
	agent.Answer(agent.AwaitQuestion(), 1)
	sent.AwaitReply()
}

// startBusy starts an agent whose turn never ends, with two messages behind it.
func (s scene) startBusy() (agent *testrig.Agent, last *testrig.Message) {
	agent = s.start()
	edit(agent, "notes.txt")
	agent.Send("hold never").AwaitDelivered()
	agent.Send("one")
	return agent, agent.Send("two")
}

// wantPrompts compares all the agents' prompts, with BRIEF in the place of each brief. It returns the last of those.
func (s scene) wantPrompts(want ...string) (brief string) {
	s.t.Helper()
	got := s.Prompts()
	for i, prompt := range got {
		if strings.HasPrefix(prompt, "You are taking over") {
			brief, got[i] = prompt, "BRIEF"
		}
	}
	if !slices.Equal(got, want) {
		s.Fatalf("the prompts are %q, want %q", got, want)
	}
	return brief
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (s scene) wantDiff(want string, args ...string) {
	s.t.Helper()
	var diff rpc.Diff
	s.RunJSON(&diff, append([]string{"diff"}, args...)...)
	var paths []string
	for _, file := range diff.Files {
		paths = append(paths, file.Path)
	}
	repo.Equal(s.t, fmt.Sprint("the diff of ", args), strings.Join(paths, " "), want)
}
