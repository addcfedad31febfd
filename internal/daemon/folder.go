package daemon

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"agentd/internal/system/home"
	"agentd/internal/system/proc"
	"agentd/internal/system/sock"
	"agentd/rpc"
)

// lockedFolder keeps the daemon of a store single.
type lockedFolder struct {
	// state is the store's own folder. A lock on a file could be deleted with the store left in place.
	state *os.File
	// file is the lock that earlier releases go by.
	file *os.File
}

func lockFolder(paths home.Paths) (folder *lockedFolder, err error) {
	if err := paths.Make(); err != nil {
		return nil, err
	}
	awaitOrphans(paths.Socket)
	folder = &lockedFolder{}
	if folder.state, err = takeLock(paths.State, os.O_RDONLY); err != nil {
		return nil, err
	}
	if folder.file, err = takeLock(paths.Lock, os.O_CREATE|os.O_RDWR); err != nil {
		folder.unlock()
		return nil, err
	}
	return folder, nil
}

// awaitOrphans waits a moment for the child of a daemon that was killed as it started a program.
// Until that program runs, the child holds the daemon's locks and its socket.
func awaitOrphans(socket string) {
	for until := time.Now().Add(2 * time.Second); time.Now().Before(until); time.Sleep(5 * time.Millisecond) {
		conn, err := sock.Dial(socket)
		if err != nil {
			return
		}
		listener := sock.PeerPID(conn)
		_ = conn.Close()
		if info, err := proc.Stat(listener); listener <= 0 || (err == nil && !info.Zombie) {
			return
		}
	}
}

func (f *lockedFolder) unlock() { _, _ = f.file.Close(), f.state.Close() }

func takeLock(path string, flags int) (*os.File, error) {
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		return file, nil
	}
	_ = file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, rpc.Errorf(rpc.CodeRefused, "alreadyRunning", "a daemon is already running; see agentd daemon status")
	}
	return nil, fmt.Errorf("locking %s: %w", path, err)
}
