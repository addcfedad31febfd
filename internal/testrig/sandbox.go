// Package testrig runs the real agentd binary in a sandbox: a scratch HOME, an empty
// environment and a scripted model server. Its helpers fail the test themselves, and then
// show what agentd saw. See docs/development.md.
package testrig

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// Patience bounds every wait. It is long because it matters only when a test fails.
const Patience = 90 * time.Second

// T is the part of testing.TB that a sandbox needs.
type T interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// Sandbox is one user's world. Its daemon starts when first needed.
type Sandbox struct {
	// Root holds all the other folders: HOME, AGENTD_HOME, the first folder on PATH,
	// and Work, an empty Git repository in which commands and agents run.
	Root, Home, AgentdHome, Bin, Work string
	// Binary is this sandbox's own agentd, in Bin. To replace it, rename a file over it.
	Binary string
	// Env is the whole environment of commands and agents. A test may change it.
	Env   rpc.Env
	Model *model.Server

	t      T
	daemon *connection
	// grace is how long processes have to end before they count as left over.
	grace time.Duration
}

// connection is shared by a sandbox and the copies that For makes.
type connection struct {
	mu   sync.Mutex
	conn *rpc.Conn
}

// New makes a sandbox. When the test ends, its agents and daemon are stopped, and a
// process that is left over fails the test.
func New(t T) *Sandbox {
	t.Helper()
	s := &Sandbox{t: t, daemon: &connection{}, grace: 20 * time.Second}
	built, err := binary()
	s.must(err)
	root, err := os.MkdirTemp("", "rig")
	s.must(err)
	s.Root, err = filepath.EvalSymlinks(root)
	s.must(err)
	folder := func(name string) string {
		path := filepath.Join(s.Root, name)
		s.must(os.MkdirAll(path, 0o700))
		return path
	}
	s.Home, s.AgentdHome, s.Bin, s.Work = folder("home"), folder("agentd"), folder("bin"), folder("home/demo")
	folder("home/demo/.git/objects")
	folder("home/demo/.git/refs")
	s.WriteFile(".git/HEAD", "ref: refs/heads/main\n")
	s.Binary = filepath.Join(s.Bin, "agentd")
	s.must(place(built, s.Binary))
	s.Env = rpc.Env{
		"HOME": s.Home, "AGENTD_HOME": s.AgentdHome, "TMPDIR": folder("tmp"),
		"PATH": s.Bin + ":/usr/bin:/bin", "SHELL": "/bin/sh", "TERM": "xterm-256color", "LANG": "C.UTF-8",
	}
	s.Model, err = model.Start()
	s.must(err)
	t.Cleanup(s.close)
	return s
}

// For returns the same sandbox, reporting to a subtest.
func (s *Sandbox) For(t T) *Sandbox {
	sub := *s
	sub.t = t
	return &sub
}

func (s *Sandbox) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v", err)
	}
}

// Path returns the absolute form of a path from Work.
func (s *Sandbox) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Work, path)
}

// WriteFile writes a file, by its path from Work, and makes its folder.
func (s *Sandbox) WriteFile(path, text string) {
	s.t.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.Path(path)), 0o700))
	s.must(os.WriteFile(s.Path(path), []byte(text), 0o600))
}

// Exists reports whether there is a file at that path from Work.
func (s *Sandbox) Exists(path string) bool {
	_, err := os.Stat(s.Path(path))
	return err == nil
}

// Setup sets a real CLI up, puts it on PATH, adds its variables to Env, and returns how to
// start it. The variables of options are only in the result.
func (s *Sandbox) Setup(kind string, options clis.Options) rpc.StartParams {
	s.t.Helper()
	for _, program := range []string{"node", kind} {
		if err := os.Symlink(Tool(s.t, program), filepath.Join(s.Bin, program)); !errors.Is(err, os.ErrExist) {
			s.must(err)
		}
	}
	own := options.Env
	options.Env = nil
	setup, err := clis.Install(kind, clis.Place{Home: s.Home, Work: s.Work, Bin: s.Bin, ModelURL: s.Model.URL}, options)
	s.must(err)
	maps.Copy(s.Env, setup.Env)
	env := maps.Clone(s.Env)
	maps.Copy(env, own)
	return rpc.StartParams{Command: setup.Command, Cwd: s.Work, Env: env}
}

// Command returns an agentd command that has not been started.
func (s *Sandbox) Command(args ...string) *exec.Cmd {
	return s.command(context.Background(), args)
}

func (s *Sandbox) command(ctx context.Context, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.Binary, args...)
	cmd.Dir, cmd.Env = s.Work, s.Env.Pairs()
	return cmd
}

// Output is how a command went. Code is -1 if it did not start or ran out of Patience.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// Try runs agentd, however that goes.
func (s *Sandbox) Try(args ...string) Output { return s.TryWith("", args...) }

// TryWith is Try with text on stdin.
func (s *Sandbox) TryWith(stdin string, args ...string) Output {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := s.command(ctx, args)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = strings.NewReader(stdin), &stdout, &stderr, Patience
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() < 0 {
		stderr.WriteString(err.Error())
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs agentd, which must succeed, and returns its stdout.
func (s *Sandbox) Run(args ...string) string {
	s.t.Helper()
	out := s.Try(args...)
	if out.Code != 0 {
		s.Fatalf("agentd %.200q exited %d: %s", args, out.Code, out.Stderr)
	}
	return out.Stdout
}

// RunJSON is Run with --json, and decodes the output.
func (s *Sandbox) RunJSON(into any, args ...string) {
	s.t.Helper()
	stdout := s.Run(append([]string{"--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), into); err != nil {
		s.Fatalf("agentd %.200q printed %q: %v", args, stdout, err)
	}
}
