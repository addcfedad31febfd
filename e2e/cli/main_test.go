// Package cli tests agentd's commands and its wire, with the real binary and the practice agent.
package cli

import (
	"bytes"
	"io"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// world is a sandbox with one ready agent, called api.
type world struct {
	*testrig.Sandbox
	t   *testing.T
	api *testrig.Fake
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{Sandbox: testrig.New(t), t: t}
	w.api = w.StartFakeWith(rpc.StartParams{Name: "api"}, fake.Faults{})
	w.api.AwaitReady()
	return w
}

// expect checks a command's exit code, and that its stdout or, if it failed, its stderr has the parts.
func expect(t *testing.T, out testrig.Output, code int, parts ...string) {
	t.Helper()
	text := out.Stdout
	if code != 0 {
		text = out.Stderr
	}
	ok := out.Code == code
	for _, part := range parts {
		ok = ok && strings.Contains(text, part)
	}
	if !ok {
		t.Errorf("want exit code %d and %q, got %d\nstdout: %.500s\nstderr: %.500s", code, parts, out.Code, out.Stdout, out.Stderr)
	}
}

// capture is a command's output so far.
type capture struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.text.Write(p)
}

func (c *capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.text.String()
}

// job is a command that runs while the test goes on.
type job struct {
	w              *world
	cmd            *exec.Cmd
	stdin          io.WriteCloser
	stdout, stderr capture
	done           chan struct{}
}

func (w *world) background(args ...string) *job {
	w.t.Helper()
	j := &job{w: w, cmd: w.Command(args...)}
	j.cmd.Stdout, j.cmd.Stderr = &j.stdout, &j.stderr
	var err error
	if j.stdin, err = j.cmd.StdinPipe(); err == nil {
		err = j.cmd.Start()
	}
	return j.follow(err, func() {})
}

// onTerminal runs a command on a terminal of 100 by 30 cells. All that it prints counts as stdout.
func (w *world) onTerminal(args ...string) *job {
	w.t.Helper()
	j := &job{w: w, cmd: w.Command(args...)}
	terminal, err := pty.StartWithSize(j.cmd, &pty.Winsize{Cols: 100, Rows: 30})
	j.stdin = terminal
	return j.follow(err, func() { _, _ = io.Copy(&j.stdout, terminal) })
}

func (j *job) follow(startErr error, drain func()) *job {
	j.w.t.Helper()
	if startErr != nil {
		j.w.t.Fatal(startErr)
	}
	j.done = make(chan struct{})
	go func() {
		drain()
		_ = j.cmd.Wait()
		close(j.done)
	}()
	j.w.t.Cleanup(func() {
		_ = j.cmd.Process.Kill()
		<-j.done
		_ = j.stdin.Close()
	})
	return j
}

func (j *job) write(text string) {
	j.w.t.Helper()
	if _, err := io.WriteString(j.stdin, text); err != nil {
		j.w.t.Fatal(err)
	}
}

// awaitText waits until the job has printed text, on stdout or stderr.
func (j *job) awaitText(text string) {
	j.w.t.Helper()
	printed := func() bool { return strings.Contains(j.stdout.String()+j.stderr.String(), text) }
	j.w.Eventually("the output "+text, func() bool { return printed() || j.ended() })
	if !printed() {
		j.w.Fatalf("it ended without %q: %+v", text, j.result())
	}
}

func (j *job) ended() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func (j *job) result() testrig.Output {
	j.w.t.Helper()
	j.w.Eventually("the command to end", j.ended)
	return testrig.Output{Stdout: j.stdout.String(), Stderr: j.stderr.String(), Code: j.cmd.ProcessState.ExitCode()}
}
