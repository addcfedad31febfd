package daemon

import (
	"log/slog"
	"os"
	"runtime/debug"
	"sync"

	"agentd/rpc"
)

// maxLogBytes bounds the log, of which one older file is kept.
const maxLogBytes = 2 << 20

// NewLog returns a logger that appends to a file of bounded size.
func NewLog(path string) *slog.Logger {
	return slog.New(slog.NewTextHandler(&logFile{path: path}, nil))
}

// logFile opens its file for each line, so it does not mind the file being moved or deleted.
type logFile struct {
	path string
	mu   sync.Mutex
}

func (l *logFile) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if info, err := os.Stat(l.path); err == nil && info.Size() > maxLogBytes {
		_ = os.Rename(l.path, l.path+".old")
	}
	file, err := os.OpenFile(l.path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	return file.Write(line)
}

var errBug = rpc.Errorf(rpc.CodeInternal, "internal", "agentd has a bug; its log has the details")

// survivePanic is deferred on a goroutine of its own, whose bug must not end the daemon.
func (d *daemon) survivePanic(in string) {
	if recover() != nil {
		d.Log.Error("a goroutine panicked", "in", in, "stack", string(debug.Stack()))
	}
}

// logFailure notes a failed write that the daemon can go on without.
func (d *daemon) logFailure(what string, err error) {
	if err != nil {
		d.Log.Error(what, "error", err)
	}
}
