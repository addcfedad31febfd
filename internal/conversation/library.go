// Package conversation follows the session files of AI CLIs. It binds managed agents to their
// sessions and reports all others as observed. What is specific to a CLI comes from aca.Transcripts.
//
// One goroutine, the loop, owns all state and runs short jobs in the order they came. Callbacks run
// on a second one, so a caller may hold its own lock while it calls the library.
package conversation

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"agentd/aca"
	"agentd/internal/system/garbage"
	"agentd/rpc"
)

// Options configure a Library.
type Options struct {
	CLIs aca.Set
	// Env names the roots in which sessions started elsewhere are looked for.
	Env rpc.Env
	// Window is how long after its last activity a session is kept up to date.
	Window time.Duration
	Log    *slog.Logger
	// Retired are the sessions of agents that were removed before. Like those of a Follower
	// that is closed, they stay out of windowed lists until they have a new turn.
	Retired []Retired
	// OnObserved gets each change to an observed session in the window, other than a sidechain.
	OnObserved func(Observed)
	// OnGone gets the id of such a session once it is deleted, out of the window or managed.
	OnGone func(id string)
}

// Retired is a session, and when its agent was removed.
type Retired struct {
	Kind, SessionID string
	At              time.Time
}

const defaultWindow = 30 * time.Minute

// Library knows every session under the roots of the CLIs.
type Library struct {
	opts     Options
	delays   delays
	opened   time.Time
	problems problems
	loop     *queue
	outbox   *queue
	// scanned is closed once the sessions in the window have been read.
	scanned chan struct{}
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	logs    logs
	// listings has the sessionList of each database that Sources has met, by its path.
	listings sync.Map

	// The rest belongs to the loop.
	watcher *watcher
	roots   []root
	// started is false during the first scan, which leaves the reading to several cores.
	started bool
	index
	stores    map[string]*store
	notes     map[string]*note
	followers map[*Follower]bool
	// retired has the time at which a managed agent left a session.
	retired map[sessionKey]time.Time
	// ended has the time at which a session's process was found gone.
	ended  map[sessionKey]time.Time
	census census
}

// delays are the waits of the library's timers.
type delays struct {
	// grace is how long a guessed end of a turn must stand.
	grace time.Duration
	// lag is how long a transcript may trail its CLI's own signal.
	lag time.Duration
	// claim is how long a managed agent has to claim a new session in its directory.
	claim time.Duration
	// silence is how long the state of a session with no known process holds.
	silence time.Duration
}

var usualDelays = delays{grace: 10 * time.Second, lag: 2 * time.Second, claim: 2 * time.Second, silence: 20 * time.Minute}

// Open returns at once, and scans the roots in the background.
func Open(opts Options) *Library {
	return open(opts, usualDelays, watchBudget())
}

func open(opts Options, delays delays, watches int) *Library {
	opts.Window = cmp.Or(opts.Window, defaultWindow)
	opts.Log = cmp.Or(opts.Log, slog.New(slog.DiscardHandler))
	l := &Library{
		opts: opts, delays: delays, opened: time.Now(), problems: problems{log: opts.Log},
		loop: newQueue(), outbox: newQueue(), scanned: make(chan struct{}), logs: logs{sizes: usualSizes},
		index: newIndex(), stores: map[string]*store{}, notes: map[string]*note{}, followers: map[*Follower]bool{},
		retired: map[sessionKey]time.Time{}, ended: map[sessionKey]time.Time{},
	}
	for _, r := range opts.Retired {
		l.retired[sessionKey{r.Kind, r.SessionID}] = r.At
	}
	l.opts.Retired = nil
	l.ctx, l.cancel = context.WithCancel(context.Background())
	l.watcher = newWatcher(watches, &l.problems)
	l.loop.add(func() {
		for _, cli := range opts.CLIs {
			if cli.Transcripts != nil {
				l.addRoots(cli, cli.Transcripts.Roots(opts.Env, nil, ""))
			}
		}
		l.started = true
	})
	l.workers.Go(func() { l.loop.run(l.ctx) })
	l.workers.Go(func() { l.watcher.run(l.pathChanged, l.overflowed) })
	l.workers.Go(func() {
		defer garbage.Allow()()
		l.load(l.opened.Add(-opts.Window))
		l.perform(l.censusTasks)
		close(l.scanned)
	})
	// Close does not wait for this one: a callback may be waiting for the lock of Close's caller.
	go l.outbox.run(l.ctx)
	return l
}

// AddRoots adds folders in which a kind of CLI keeps its sessions.
func (l *Library) AddRoots(kind string, roots []string) {
	if cli := l.opts.CLIs.ByKind(kind); cli != nil && cli.Transcripts != nil {
		l.loop.add(func() {
			// Every list names its client's roots, and following their links would take most of its time.
			known := func(path string) bool { return slices.Contains(l.roots, root{cli, path, transcripts}) }
			l.addRoots(cli, slices.DeleteFunc(slices.Clone(roots), known))
		})
	}
}

// Problems says what keeps sessions from being read or followed.
func (l *Library) Problems() []string {
	return l.problems.list()
}

// Close stops the library. A callback that has begun may still be running.
func (l *Library) Close() {
	l.cancel()
	l.watcher.close()
	l.workers.Wait()
	for e := range l.warm {
		e.alarm.clear()
		e.holder.release()
	}
	for _, n := range l.notes {
		n.owner.release()
	}
	for _, s := range l.stores {
		s.next.clear()
		s.last.clear()
	}
}

// call runs a job on the loop and waits for it. It returns false if the library closes first.
func (l *Library) call(job func()) bool {
	done := make(chan struct{})
	l.loop.add(func() {
		job()
		close(done)
	})
	return l.await(done)
}

func (l *Library) await(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-l.ctx.Done():
		return false
	}
}
