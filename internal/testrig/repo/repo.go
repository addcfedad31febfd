// Package repo is a sandbox for the tests of worktrees, plans and landings, which need real git.
package repo

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"agentd/internal/practice"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// Repo is a sandbox whose repository has a commit, and whose profile "fake" is the fake agent.
type Repo struct {
	*testrig.Sandbox
	t   *testing.T
	log string
}

// New makes the sandbox, and lets the test run in parallel with others.
func New(t *testing.T) Repo {
	t.Parallel()
	s := Repo{Sandbox: testrig.New(t), t: t}
	s.log = filepath.Join(s.Root, "fake.jsonl")
	s.WriteFile(s.log, "")
	command := s.FakeCommand(fake.Faults{}, s.log)
	args, _ := json.Marshal(command[1:])
	s.WriteFile(filepath.Join(s.AgentdHome, "config.toml"), fmt.Sprintf("[agents.fake]\nkind = 'practice'\ncommand = %q\nargs = %s\n", command[0], args))
	s.WriteFile(filepath.Join(s.Home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n")
	s.WriteFile("sub/readme", "hello\n")
	s.Git(s.Work, "init", "--quiet")
	s.Commit(s.Work, "first")
	return s
}

// Git runs git, which must succeed, and returns its output.
func (s Repo) Git(dir string, args ...string) string {
	s.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + s.Home, "PATH=" + s.Env["PATH"]}
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit commits all that is in a checkout.
func (s Repo) Commit(dir, subject string) {
	s.t.Helper()
	s.Git(dir, "add", "--all")
	s.Git(dir, "commit", "--quiet", "--allow-empty", "--message", subject)
}

// Worktree returns a path in the folder where agentd makes worktrees.
func (s Repo) Worktree(folder string) string { return filepath.Join(s.Work+".worktrees", folder) }

// logged returns the texts of one type that all the fake agents have logged.
func (s Repo) logged(entryType string) (texts []string) {
	s.t.Helper()
	entries, err := fake.Read(s.log)
	if err != nil {
		s.t.Fatal(err)
	}
	for _, entry := range entries {
		if entry.Type == entryType {
			texts = append(texts, entry.Text)
		}
	}
	return texts
}

// Prompts returns those of all the fake agents.
func (s Repo) Prompts() []string { return s.logged(practice.EntryPrompt) }

// Read returns the text of a file, or "".
func (s Repo) Read(path string) string {
	data, _ := os.ReadFile(s.Path(path))
	return string(data)
}

// Refuses runs agentd, which must exit with that code and say those words.
func (s Repo) Refuses(code int, words string, args ...string) {
	s.t.Helper()
	if out := s.Try(args...); out.Code != code || !strings.Contains(out.Stderr, words) {
		s.Fatalf("agentd %q exited %d with %q; want %d with %q", args, out.Code, out.Stderr, code, words)
	}
}

// Equal ends the test unless two values print the same.
func Equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// StartAgent starts a fake agent with these flags of agentd start.
func (s Repo) StartAgent(args ...string) (agent rpc.Agent) {
	s.t.Helper()
	s.RunJSON(&agent, append(append([]string{"start"}, args...), "fake")...)
	return agent
}

// AgentNames lists the managed agents, oldest first.
func (s Repo) AgentNames() (names []string) {
	s.t.Helper()
	var agents []rpc.Agent
	s.RunJSON(&agents, "list")
	for _, agent := range agents {
		if agent.Managed {
			names = append(names, agent.Name)
		}
	}
	return names
}

// AwaitPID returns the pid that a shell command has written to a file.
func (s Repo) AwaitPID(path string) (pid int) {
	s.t.Helper()
	s.Eventually("a pid in "+path, func() bool {
		pid, _ = strconv.Atoi(strings.TrimSpace(s.Read(path)))
		return pid > 0
	})
	return pid
}

// TrySh runs a shell script, however that goes.
func (s Repo) TrySh(dir, script string) (string, error) {
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + s.Home, "PATH=" + s.Env["PATH"]}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Sh runs a shell script, which must succeed, and returns its output.
func (s Repo) Sh(dir, script string) string {
	s.t.Helper()
	out, err := s.TrySh(dir, script)
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}

// For returns the same sandbox, reporting to a subtest.
func (s Repo) For(t *testing.T) Repo { return Repo{Sandbox: s.Sandbox.For(t), t: t, log: s.log} }
