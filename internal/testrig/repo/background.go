package repo

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"sync"
)

// Background is an agentd command that runs beside the test.
type Background struct {
	s     Repo
	cmd   *exec.Cmd
	ended chan struct{}
	mu    sync.Mutex
	out   bytes.Buffer
}

func (s Repo) Background(args ...string) *Background {
	s.t.Helper()
	b := &Background{s: s, cmd: s.Command(args...), ended: make(chan struct{})}
	b.cmd.Stdout, b.cmd.Stderr = b, b
	if err := b.cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	go func() {
		_ = b.cmd.Wait()
		close(b.ended)
	}()
	s.t.Cleanup(b.Kill)
	return b
}

func (b *Background) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.out.Write(p)
}

func (b *Background) Output() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.out.String()
}

func (b *Background) Kill() {
	_ = b.cmd.Process.Kill()
	<-b.ended
}

func (b *Background) AwaitOutput(text string) {
	b.s.t.Helper()
	b.s.Eventually(fmt.Sprintf("the output %q", text), func() bool { return strings.Contains(b.Output(), text) })
}

func (b *Background) AwaitExit(code int) {
	b.s.t.Helper()
	b.s.Eventually("the command to end", b.Ended)
	if got := b.cmd.ProcessState.ExitCode(); got != code {
		b.s.Fatalf("%q exited %d, not %d:\n%s", b.cmd.Args[1:], got, code, b.Output())
	}
}

func (b *Background) Ended() bool {
	select {
	case <-b.ended:
		return true
	default:
		return false
	}
}
