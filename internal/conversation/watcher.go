package conversation

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/fsnotify/fsnotify"

	"agentd/internal/system/platform"
)

// opensFiles is true where watching a folder opens everything in it.
const opensFiles = platform.MacOS

// usualBudget leaves most of the descriptors that macOS allows a process.
const usualBudget = 2048

// watchBudget returns how many watches or descriptors may go to folders with nothing recent in them.
func watchBudget() int {
	data, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	if limit, err := strconv.Atoi(strings.TrimSpace(string(data))); err == nil && !opensFiles {
		return limit / 4 // editors need them too
	}
	return usualBudget
}

// watcher watches paths within a budget. Apart from run and close, it belongs to the loop.
type watcher struct {
	// events is nil if the system has refused a watcher.
	events   *fsnotify.Watcher
	problems *problems
	budget   int
	// costs has what each watched path takes from the budget.
	costs map[string]int
	// missed has the folders without a watch, which are listed again whenever someone asks.
	missed map[string]bool
}

func newWatcher(budget int, problems *problems) *watcher {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		problems.report("", fmt.Sprintf("cannot watch transcripts (%v): on Linux, raise fs.inotify.max_user_instances", err))
	}
	return &watcher{events: events, problems: problems, budget: budget, costs: map[string]int{}, missed: map[string]bool{}}
}

// run passes events on until the watcher is closed.
func (w *watcher) run(changed func(path string), overflowed func()) {
	if w.events == nil {
		return
	}
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			// SQLite sets the owner of these files when it opens them, also for our own queries.
			if event.Op != fsnotify.Chmod || !strings.HasSuffix(event.Name, walSuffix) {
				changed(event.Name)
			}
		case err := <-w.events.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				overflowed()
			}
		}
	}
}

func (w *watcher) close() {
	if w.events != nil {
		_ = w.events.Close()
	}
}

// add watches a path. Only an urgent one may overdraw the budget.
func (w *watcher) add(path string, urgent bool) {
	cost, watched := w.costs[path]
	if !watched {
		cost = watchCost(path)
	}
	var err error = syscall.ENOSPC
	fits := cost <= w.budget || urgent && (cost == 1 || cost <= w.budget+usualBudget)
	if w.events != nil && (watched || fits) {
		err = w.events.Add(path) // again if watched: it may be a new folder with an old name
	}
	if err == nil {
		if !watched {
			w.costs[path], w.budget = cost, w.budget-cost
		}
		delete(w.missed, path)
		return
	}
	w.forget(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return
	}
	w.missed[path] = true
	if w.events != nil && (urgent || !opensFiles) {
		w.problems.report("", "too many transcript folders to watch, so some sessions change only when they are listed: "+
			"raise fs.inotify.max_user_watches (on macOS, the limit on open files) or delete old sessions")
	}
}

// knows reports whether add has been asked for the path.
func (w *watcher) knows(path string) bool {
	return w.costs[path] > 0 || w.missed[path]
}

func (w *watcher) forget(path string) {
	if cost, watched := w.costs[path]; watched {
		_ = w.events.Remove(path) // a deleted folder has lost its watch already
		w.budget += cost
	}
	delete(w.costs, path)
	delete(w.missed, path)
}

func watchCost(path string) int {
	if !opensFiles {
		return 1
	}
	entries, _ := os.ReadDir(path)
	return 1 + len(entries)
}
