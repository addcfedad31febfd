// Package review_test runs checkpoints and diffs through the real binary, with real git.
package review_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// project is a sandbox whose repository has one commit, of a file with the lines 1 to 20.
type project struct {
	*testrig.Sandbox
	t *testing.T
}

func newProject(t *testing.T) project {
	t.Parallel()
	p := project{testrig.New(t), t}
	p.WriteFile(filepath.Join(p.Home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n")
	p.sh("git init -q && seq 20 > numbers && echo ignored > .gitignore && git add . && git commit -qm first")
	return p
}

// sh runs a script in the repository, as a person or as the agent whose turn is held.
func (p project) sh(script string) string {
	p.t.Helper()
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = p.Work, p.Env.Pairs()
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (p project) start(name string) *testrig.Fake {
	p.t.Helper()
	agent := p.StartFakeWith(rpc.StartParams{Name: name}, fake.Faults{})
	agent.AwaitReady()
	return agent
}

// begin starts a turn, and returns what ends it.
func (p project) begin(agent *testrig.Fake) (end func()) {
	p.t.Helper()
	gate := p.gate()
	message := agent.Send("hold " + gate)
	message.AwaitDelivered()
	return func() {
		p.t.Helper()
		p.WriteFile(gate, "")
		message.AwaitReply()
	}
}

// gate returns the path of a file, outside the repository, that does not exist yet.
func (p project) gate() string {
	folder, err := os.MkdirTemp(p.Root, "gate")
	if err != nil {
		p.t.Fatal(err)
	}
	return filepath.Join(folder, "open")
}

// turn is a turn during which a script runs.
func (p project) turn(agent *testrig.Fake, script string) {
	p.t.Helper()
	end := p.begin(agent)
	p.sh(script)
	end()
}

func (p project) diff(args ...string) (diff rpc.Diff) {
	p.t.Helper()
	p.RunJSON(&diff, append([]string{"diff"}, args...)...)
	return diff
}

// wantFiles checks a diff's files, each written as "status path +added -removed".
func (p project) wantFiles(diff rpc.Diff, want ...string) {
	p.t.Helper()
	var got []string
	for _, file := range diff.Files {
		got = append(got, fmt.Sprintf("%s %s +%d -%d", file.Status, file.Path, file.Added, file.Removed))
	}
	p.want("the files", strings.Join(got, "\n"), strings.Join(want, "\n"))
}

func (p project) turns(name string) (turns []rpc.TurnSummary) {
	p.t.Helper()
	p.RunJSON(&turns, "turns", name)
	return turns
}

func (p project) want(what string, got, want any) {
	p.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		p.t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func (p project) wantText(text string, parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// refuses runs agentd, which must exit with that code and say those words.
func (p project) refuses(code int, words string, args ...string) {
	p.t.Helper()
	if out := p.Try(args...); out.Code != code || !strings.Contains(out.Stderr, words) {
		p.t.Fatalf("agentd %q exited %d with %q; want %d with %q", args, out.Code, out.Stderr, code, words)
	}
}
