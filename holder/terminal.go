package holder

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"agentd/internal/system/platform"
	"agentd/rpc"
)

// maxBacklog bounds the input kept for an agent that does not read it.
const maxBacklog = 8 * rpc.MaxMessageBytes

// terminal is the PTY and the process started on it. Writing to it never blocks.
type terminal struct {
	master *os.File
	fd     int
	// name is the path of the agent's side.
	name string
	pid  int

	mu      sync.Mutex
	backlog []byte
	// written counts the bytes that the terminal has taken.
	written  int
	draining bool
}

func startTerminal(spec Spec) (*terminal, error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, fmt.Errorf("opening a terminal: %w", err)
	}
	defer func() { _, _ = blocking.Close(), slave.Close() }()
	// The library's master is in blocking mode, in which Close does not end a Read.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		return nil, fmt.Errorf("setting up the terminal: %w", err)
	}
	t := &terminal{master: os.NewFile(uintptr(fd), "pty"), fd: fd, name: slave.Name()}
	t.resize(spec.Cols, spec.Rows)

	command := &exec.Cmd{
		Path: spec.Path, Args: spec.Args, Dir: spec.Cwd, Env: spec.Env.Pairs(),
		Stdin: slave, Stdout: slave, Stderr: slave,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true},
	}
	if err := command.Start(); err != nil {
		_ = t.master.Close()
		return nil, err
	}
	t.pid = command.Process.Pid
	return t, command.Process.Release()
}

func (t *terminal) resize(cols, rows int) {
	_ = unix.IoctlSetWinsize(t.fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
}

// foregroundGroup returns the process group that gets the keys, or 0.
func (t *terminal) foregroundGroup() int {
	group, err := unix.IoctlGetInt(t.fd, unix.TIOCGPGRP)
	if err != nil {
		return 0
	}
	return group
}

func (t *terminal) write(p []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(p) == 0 || len(t.backlog)+len(p) > maxBacklog {
		return
	}
	if !t.draining {
		// Writing at once leaves no gap between a check of the screen and its key.
		n, _ := platform.WriteTerminal(t.fd, p)
		t.written += max(n, 0)
		if p = p[max(n, 0):]; len(p) == 0 {
			return
		}
		t.draining = true
		go t.drain()
	}
	t.backlog = append(t.backlog, p...)
}

func (t *terminal) drain() {
	conn, err := t.master.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Write(func(fd uintptr) (done bool) {
		t.mu.Lock()
		defer t.mu.Unlock()
		for len(t.backlog) > 0 {
			n, err := platform.WriteTerminal(int(fd), t.backlog)
			if errors.Is(err, unix.EAGAIN) {
				return false
			}
			if err != nil && !errors.Is(err, unix.EINTR) {
				break
			}
			t.backlog, t.written = t.backlog[max(n, 0):], t.written+max(n, 0)
		}
		t.backlog, t.draining = nil, false
		return true
	})
}

// progress returns how many bytes the terminal has taken, and how many still wait.
func (t *terminal) progress() (written, waiting int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.written, len(t.backlog)
}

// dropBacklog forgets input that was meant for a program that has gone.
func (t *terminal) dropBacklog() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.backlog = nil
}
