// Package worktrees_test runs worktrees, plans and top through the real binary, with real git.
package worktrees_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"agentd/internal/practice"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// team is a sandbox whose repository has a commit, and whose profile "fake" is the fake agent.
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
	s.WriteFile(filepath.Join(s.Home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n")
	s.WriteFile("sub/readme", "hello\n")
	s.git(s.Work, "init", "--quiet")
	s.commit(s.Work, "first")
	return s
}

func (s team) git(dir string, args ...string) string {
	s.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + s.Home, "PATH=" + s.Env["PATH"]}
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s team) commit(dir, subject string) {
	s.t.Helper()
	s.git(dir, "add", "--all")
	s.git(dir, "commit", "--quiet", "--allow-empty", "--message", subject)
}

func (s team) worktree(folder string) string { return filepath.Join(s.Work+".worktrees", folder) }

// logged returns the texts of one type that all the fake agents have logged.
func (s team) logged(entryType string) (texts []string) {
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

func (s team) prompts() []string { return s.logged(practice.EntryPrompt) }

func (s team) read(path string) string {
	data, _ := os.ReadFile(s.Path(path))
	return string(data)
}

// refuses runs agentd, which must exit with that code and say those words.
func (s team) refuses(code int, words string, args ...string) {
	s.t.Helper()
	if out := s.Try(args...); out.Code != code || !strings.Contains(out.Stderr, words) {
		s.Fatalf("agentd %q exited %d with %q; want %d with %q", args, out.Code, out.Stderr, code, words)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// background is an agentd command that runs beside the test.
type background struct {
	s     team
	cmd   *exec.Cmd
	ended chan struct{}
	mu    sync.Mutex
	out   bytes.Buffer
}

func (s team) background(args ...string) *background {
	s.t.Helper()
	b := &background{s: s, cmd: s.Command(args...), ended: make(chan struct{})}
	b.cmd.Stdout, b.cmd.Stderr = b, b
	if err := b.cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	go func() {
		_ = b.cmd.Wait()
		close(b.ended)
	}()
	s.t.Cleanup(b.kill)
	return b
}

func (b *background) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.out.Write(p)
}

func (b *background) output() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.out.String()
}

func (b *background) kill() {
	_ = b.cmd.Process.Kill()
	<-b.ended
}

func (b *background) awaitOutput(text string) {
	b.s.t.Helper()
	b.s.Eventually(fmt.Sprintf("the output %q", text), func() bool { return strings.Contains(b.output(), text) })
}

func (b *background) awaitExit(code int) {
	b.s.t.Helper()
	b.s.Eventually("the command to end", func() bool {
		select {
		case <-b.ended:
			return true
		default:
			return false
		}
	})
	if got := b.cmd.ProcessState.ExitCode(); got != code {
		b.s.Fatalf("%q exited %d, not %d:\n%s", b.cmd.Args[1:], got, code, b.output())
	}
}
