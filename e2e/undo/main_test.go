// Package undo tests comments, reviews, undo and redo through the real binary.
package undo

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// project is a sandbox whose repository has the committed file f, with the numbers 1 to 20, and the agent api.
type project struct {
	*testrig.Sandbox
	t     *testing.T
	api   *testrig.Fake
	gates int
}

func newProject(t *testing.T) *project {
	t.Helper()
	t.Parallel()
	return projectIn(t, testrig.New(t))
}

func projectIn(t *testing.T, s *testrig.Sandbox) *project {
	t.Helper()
	p := &project{Sandbox: s, t: t}
	p.commitNumbers()
	p.api = s.StartFakeWith(rpc.StartParams{Name: "api"}, fake.Faults{})
	p.api.AwaitReady()
	return p
}

func (p *project) commitNumbers() {
	p.sh("git init -q; echo 'gate*' >> .git/info/exclude; seq 1 20 > f; git add f; git -c user.name=p -c user.email=p@localhost commit -qm first")
}

// sh runs a script in the work tree, where "sub FILE SCRIPT" is sed -i.
func (p *project) sh(script string) string {
	p.t.Helper()
	cmd := exec.Command("sh", "-ec", `sub() { sed "$2" "$1" > .git/t; cat .git/t > "$1"; }; `+script)
	cmd.Dir, cmd.Env = p.Work, p.Env.Pairs()
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// begin starts a turn of an agent, and returns what ends it.
func (p *project) begin(agent *testrig.Fake) (end func()) {
	p.gates++
	gate := "gate" + strconv.Itoa(p.gates)
	agent.Send("hold " + gate).AwaitDelivered()
	return func() {
		p.Release(gate)
		agent.AwaitReady()
	}
}

// turn has a script run during a turn of api.
func (p *project) turn(script string) {
	p.t.Helper()
	end := p.begin(p.api)
	p.sh(script)
	end()
}

// want runs agentd, and checks its exit code and that it says each of the texts.
func (p *project) want(code int, args string, texts ...string) {
	p.t.Helper()
	out := p.Try(strings.Fields(args)...)
	for _, text := range texts {
		if !strings.Contains(out.Stdout+out.Stderr, text) {
			p.Fatalf("agentd %s does not say %q: %+v", args, text, out)
		}
	}
	if out.Code != code {
		p.Fatalf("agentd %s: %+v, want the exit code %d", args, out, code)
	}
}

// wantWords checks the lines of a file that are not numbers.
func (p *project) wantWords(path, want string) {
	p.t.Helper()
	data, err := os.ReadFile(p.Path(path))
	if got := strings.Join(strings.FieldsFunc(string(data), func(r rune) bool { return r < 'A' }), " "); err != nil || got != want {
		p.Fatalf("%s has %q (%v), want %q", path, got, err, want)
	}
}

// wantToReview checks the files of agentd diff, and that the agent's count agrees.
func (p *project) wantToReview(want ...string) {
	p.t.Helper()
	var diff rpc.Diff
	var agent rpc.Agent
	var got []string
	p.RunJSON(&diff, "diff", "api")
	for _, file := range diff.Files {
		got = append(got, file.Path)
	}
	if p.RunJSON(&agent, "get", "api"); strings.Join(got, " ") != strings.Join(want, " ") || agent.Changes == nil || agent.Changes.Files != len(want) {
		p.Fatalf("%q are to review, counted as %+v; want %q", got, agent.Changes, want)
	}
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.Fatalf("%v", err)
	}
}
