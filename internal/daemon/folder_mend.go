package daemon

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"agentd/holder"
	"agentd/internal/system/proc"
	"agentd/internal/system/sock"
	"agentd/store"
)

// deletionEndsWithin lets a recursive delete finish before the daemon makes files in its way.
const deletionEndsWithin = 250 * time.Millisecond

// guardFolder makes again what is deleted from the run folder, until the daemon stops.
func (d *daemon) guardFolder(folder *lockedFolder, listener *sock.Listener) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		d.logFailure("watching the run folder", err)
		<-d.ctx.Done()
		return nil
	}
	defer func() { _ = watcher.Close() }()
	// The first look covers what was deleted before the watch began.
	look := time.NewTimer(0)
	for {
		select {
		case <-d.ctx.Done():
			return nil
		case <-watcher.Errors:
		case event := <-watcher.Events:
			if event.Has(fsnotify.Remove) || event.Has(fsnotify.Rename) {
				look.Reset(deletionEndsWithin)
			}
		case <-look.C:
			if !isAt(folder.state, d.Paths.State) {
				// All that this daemon accepted from now on would be lost.
				return fmt.Errorf("%s has been deleted or moved, with the store", d.Paths.State)
			}
			if err := errors.Join(d.Paths.Make(), watcher.Add(d.Paths.Run)); err != nil {
				d.logFailure("watching the run folder", err)
			}
			d.logFailure("mending the run folder", d.mendRunFolder(folder, listener))
		}
	}
}

func (d *daemon) mendRunFolder(folder *lockedFolder, listener *sock.Listener) error {
	if !isAt(folder.file, d.Paths.Lock) {
		file, err := takeLock(d.Paths.Lock, os.O_CREATE|os.O_RDWR)
		if err != nil {
			// A daemon of an earlier release has started meanwhile, and only one may use the store.
			d.stop()
			return err
		}
		_ = folder.file.Close()
		folder.file = file
	}
	for _, r := range d.runners() {
		files := d.files(r.id)
		if r.snapshot.Load().HasHolder && (isMissing(files.Control()) || isMissing(files.Terminal())) {
			r.renewSockets()
		}
	}
	return listener.Renew()
}

// isAt reports whether an open file is still the one at a path.
func isAt(file *os.File, path string) bool {
	open, _ := file.Stat()
	there, err := os.Stat(path)
	return err == nil && os.SameFile(open, there)
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, os.ErrNotExist)
}

// holderProcess describes the live holder with that pid, and is zero for any other process.
func holderProcess(pid int) store.Process {
	info, err := proc.Stat(pid)
	args, _ := proc.Args(pid)
	if pid <= 1 || err != nil || info.Zombie || slices.Index(args, "holder") != 1 {
		return store.Process{}
	}
	return store.Process{PID: pid, Started: info.Started.UTC()}
}

// renewSockets asks an agent's holder to listen again, and reports whether that holder still runs.
func (r *runner) renewSockets() bool {
	known := r.snapshot.Load().Record.State.Holder
	found := holderProcess(known.PID)
	return found.PID != 0 && found.Started.Equal(known.Started) && syscall.Kill(found.PID, holder.RenewSignal) == nil
}
