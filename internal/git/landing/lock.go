package landing

import (
	"context"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// lockWithin is how long a landing waits for a git that a killed daemon has left running.
const lockWithin = 30 * time.Second

// Git outlives a daemon that is killed, and the next landing must not meet it. So each git runs under
// a shell that holds the landing's lock as descriptor 3. Git does not get that, since a server that it starts would keep it.
const (
	finishing = `trap : TERM; "$@" 3<&- 4<&-; exit $?`
	// ending also stops git and its hooks once descriptor 4 closes, which it does with the daemon.
	ending = `trap : TERM; (read -r _ <&4; kill 0) 3<&- >/dev/null 2>&1 & "$@" 3<&- 4<&-; code=$?; kill -9 $!; exit $code`
)

// lock is held by the daemon during a landing, and by each git of it.
type lock struct{ file, guard, lifeline *os.File }

func takeLock(ctx context.Context, path string) (*lock, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	taken := make(chan error, 1)
	go func() { taken <- syscall.Flock(int(file.Fd()), syscall.LOCK_EX) }()
	ctx, cancel := context.WithTimeout(ctx, lockWithin)
	defer cancel()
	l := &lock{file: file}
	select {
	case err = <-taken:
	case <-ctx.Done():
		go func() {
			<-taken
			l.release()
		}()
		return nil, refusal("busy", "git, or a hook of it, still runs for an earlier landing; try again once that has ended")
	}
	if err == nil {
		l.guard, l.lifeline, err = os.Pipe()
	}
	if err != nil {
		l.release()
		return nil, err
	}
	return l, nil
}

func (l *lock) release() { _, _, _ = l.file.Close(), l.guard.Close(), l.lifeline.Close() }

// under returns what puts a git command under one of the two shells.
func (l *lock) under(shell string) func(*exec.Cmd) {
	return func(cmd *exec.Cmd) {
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", shell, "sh"}, cmd.Args...)
		cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{l.file, l.guard}, &syscall.SysProcAttr{Setsid: true}
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	}
}
