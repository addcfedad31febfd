package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"agentd/aca"
	"agentd/internal/config"
	"agentd/internal/conversation"
	"agentd/internal/conversation/search"
	"agentd/internal/conversation/usage"
	"agentd/internal/daemon/hosts"
	"agentd/internal/daemon/land"
	"agentd/internal/daemon/plan"
	"agentd/internal/git/worktree"
	"agentd/internal/system/home"
	"agentd/internal/system/platform"
	"agentd/internal/system/sock"
	"agentd/internal/system/version"
	"agentd/rpc"
	"agentd/store"
)

// lastWritesWithin is how long a stopping daemon waits for an agent's last writes to the store.
const lastWritesWithin = 10 * time.Second

// Options are what a daemon is made of.
type Options struct {
	Paths home.Paths
	// Binary is the agentd program, which runs the holders and the hooks.
	Binary string
	// CLIs returns the CLIs that are known under a config.
	CLIs func(*config.Config) aca.Set
	// Env says where sessions started elsewhere are kept.
	Env rpc.Env
	Log *slog.Logger
}

type daemon struct {
	Options
	// ctx ends when the daemon stops.
	ctx        context.Context
	stop       context.CancelFunc
	startedAt  time.Time
	store      *store.Store
	library    *conversation.Library
	index      *search.Index
	meter      *usage.Meter
	tallies    *tallies
	hosts      *hosts.Hosts
	settings   *settings
	notifier   *notifier
	places     places
	worktrees  worktree.Keeper
	lander     land.Lander
	recorders  *recorders
	plans      *plan.Runner
	delegation *delegation
	// undoLocks has a mutex for each work tree that has had an undo.
	undoLocks sync.Map
	// handoffLocks has one for each agent that has been handed over.
	handoffLocks sync.Map

	// mu guards the fields below, and is "the lock" of this package's comments. It is never held across I/O.
	mu     sync.Mutex
	agents map[string]*runner
	// reserved holds the names of the agents that are being started.
	reserved    map[string]bool
	clients     map[*rpc.Conn]bool
	subscribers map[*rpc.Conn]*subscriber
	waiters     map[*waiter]bool
	// observed has the last state told of each observed session that has changed.
	observed map[string]rpc.Agent
	// reviews has the last state told of each review that has comments, also those of other machines.
	reviews map[string]rpc.Review
	// problems are sentences for daemon/status.
	problems []string
}

// Run serves until ctx ends or a client says to stop. The agents live on.
func Run(ctx context.Context, options Options) error {
	folder, err := lockFolder(options.Paths)
	if err != nil {
		return err
	}
	defer folder.unlock()

	d := &daemon{
		Options: options, startedAt: now(), settings: newSettings(options),
		places: places{looks: map[string]*look{}},
		agents: map[string]*runner{}, reserved: map[string]bool{}, clients: map[*rpc.Conn]bool{},
		subscribers: map[*rpc.Conn]*subscriber{}, waiters: map[*waiter]bool{}, observed: map[string]rpc.Agent{},
		reviews: map[string]rpc.Review{}, delegation: newDelegation(),
	}
	if d.Binary, err = platform.StableProgram(d.Binary, d.Paths.Programs); err != nil {
		d.problems = append(d.problems, "agents depend on agentd's own file staying as it is: "+err.Error())
	}
	d.ctx, d.stop = context.WithCancel(ctx)
	defer d.stop()
	d.notifier = newNotifier(d.ctx, d.settings, d.Log)
	if d.store, err = store.Open(options.Paths.Store); err != nil {
		return err
	}
	defer func() { _ = d.store.Close() }()
	if d.store.SetAside != "" {
		d.Log.Error("the store was damaged", "setAside", d.store.SetAside)
		d.problems = append(d.problems, "the store was damaged and has been set aside as "+d.store.SetAside+
			"; running agents were adopted, but their queued messages are only in that file")
	}
	listener, err := sock.Listen(options.Paths.Socket)
	if err != nil {
		return err
	}
	d.openLibrary()
	defer d.library.Close()
	d.openIndex()
	defer d.index.Close()
	d.openHosts()
	defer d.hosts.Wait()
	d.openRecorders()
	defer d.recorders.close()
	defer d.shutDown(listener)
	d.recoverUndos()
	if err := d.restore(); err != nil {
		return fmt.Errorf("reading the store: %w", err)
	}
	if d.plans, err = plan.Open(d.ctx, planHost{d}, d.store, filepath.Join(d.Paths.State, "checks"), d.Log); err != nil {
		return fmt.Errorf("reading the store: %w", err)
	}
	d.inBackground(d.sweepCheckpoints)
	d.Log.Info("serving", "pid", os.Getpid(), "version", version.String())
	go sock.AcceptAll(listener, d.serve)
	return d.guardFolder(folder, listener)
}

func (d *daemon) serve(socket net.Conn) {
	peer, order := sock.PeerPID(socket), &lanes{last: map[string]chan struct{}{}}
	from := &origin{}
	conn := rpc.Serve(socket, func(ctx context.Context, req *rpc.Request) (any, error) {
		return d.handle(&call{Context: ctx, Request: req, peer: peer, lanes: order, origin: from})
	})
	d.mu.Lock()
	d.clients[conn] = true
	d.mu.Unlock()
	go func() {
		select {
		case <-conn.Done():
		case <-d.ctx.Done():
			_ = conn.Close()
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.clients, conn)
		delete(d.subscribers, conn)
	}()
}

func (d *daemon) shutDown(listener net.Listener) {
	_ = listener.Close()
	d.stop()
	var closing sync.WaitGroup
	d.mu.Lock()
	for conn := range d.clients {
		closing.Go(func() { _ = conn.Close() })
	}
	for _, r := range d.agents {
		closing.Go(func() { _ = waitFor(context.Background(), lastWritesWithin, r.ended, nil) })
	}
	d.mu.Unlock()
	closing.Wait()
	d.Log.Info("stopped")
}

// now has the precision that the store keeps, so a time compares the same after a restart.
func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

func (d *daemon) stopServing(c *call, _ struct{}) (struct{}, error) {
	c.AfterReply(d.stop)
	return struct{}{}, nil
}
