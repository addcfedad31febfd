package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"agentd/internal/system/home"
)

const (
	startTimeout = 30 * time.Second
	// exitAlreadyRunning is how `agentd serve` ends when another daemon holds the lock.
	exitAlreadyRunning = 5
	// rivalPause gives the lock's holder time to listen or to leave before the next launch.
	rivalPause = 50 * time.Millisecond
)

var errKilled = errors.New("the daemon was killed as it started")

func dialOrStart(ctx context.Context, paths home.Paths) (net.Conn, error) {
	if socket, err := dial(paths); !worthRetrying(err) {
		return socket, err
	}
	turn, err := openStartLock(paths)
	if err != nil {
		return nil, err
	}
	defer func() { _ = turn.Close() }()

	var exited <-chan error
	var notBefore time.Time
	giveUp := time.After(startTimeout)
	for pause := time.Millisecond; ; pause = min(pause+pause/4, 50*time.Millisecond) {
		ourTurn := !errors.Is(syscall.Flock(int(turn.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
		if socket, err := dial(paths); !worthRetrying(err) {
			return socket, err
		}
		if ourTurn && exited == nil && time.Now().After(notBefore) {
			if exited, err = launch(paths); err != nil {
				return nil, fmt.Errorf("starting the daemon: %w", err)
			}
		}
		select {
		case err := <-exited:
			if err != nil {
				return nil, err
			}
			exited, notBefore = nil, time.Now().Add(rivalPause)
		case <-time.After(pause):
		case <-giveUp:
			return nil, fmt.Errorf("the daemon did not answer at %s within %v; see %s", paths.Socket, startTimeout, paths.Log)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// openStartLock opens the file whose lock gives the right to launch a daemon. The daemon's
// own lock keeps it single; this one spares a crowd of clients from launching one each.
func openStartLock(paths home.Paths) (*os.File, error) {
	if err := paths.Make(); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(paths.Run, "start.lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("starting the daemon: %w", err)
	}
	return file, nil
}

// worthRetrying is true when there is no daemon yet, or its backlog is full.
func worthRetrying(err error) bool {
	return errors.Is(err, ErrNotRunning) || errors.Is(err, syscall.EAGAIN)
}

// launch starts `agentd serve`, detached. When that ends, the channel gets why it
// failed, or nil if it only gave way to another daemon or was stopped.
func launch(paths home.Paths) (<-chan error, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(paths.Log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	logged, _ := log.Seek(0, io.SeekEnd)

	daemon := exec.Command(program, "serve")
	daemon.Dir = "/"
	daemon.Env = append(daemon.Environ(), home.Variable+"="+paths.Home)
	daemon.Stderr = log
	daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	keepDescriptors()
	if err := daemon.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() {
		err := daemon.Wait()
		switch daemon.ProcessState.ExitCode() {
		case 0, exitAlreadyRunning:
			exited <- nil
		case -1:
			exited <- fmt.Errorf("%w: %w", errKilled, err)
		default:
			exited <- fmt.Errorf("the daemon did not start: %s", lastWords(paths.Log, logged, err))
		}
	}()
	return exited, nil
}

// keepDescriptors stops the descriptors that this process inherited from passing to
// the daemon, where they would hold a caller's pipe or lock open for good.
func keepDescriptors() {
	folder, err := os.Open("/dev/fd")
	if err != nil {
		return
	}
	defer func() { _ = folder.Close() }()
	// On macOS, ReadDir stops at a descriptor that it cannot stat, such as Go's own kqueue.
	names, _ := folder.Readdirnames(-1)
	for _, name := range names {
		if fd, err := strconv.Atoi(name); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}

// lastWords returns the error that a failed daemon printed to the log after offset.
func lastWords(log string, offset int64, exit error) string {
	text, _ := os.ReadFile(log)
	if offset <= int64(len(text)) {
		text = text[offset:]
	}
	const prefix = "\nagentd: "
	lines := "\n" + string(text)
	if at := strings.LastIndex(lines, prefix); at >= 0 {
		return strings.TrimSpace(lines[at+len(prefix):])
	}
	return fmt.Sprintf("%v; see %s", exit, log)
}
