// Package holder keeps one agent's terminal: the PTY, the emulated screen and every
// byte typed into the agent. It runs as a process of its own, which outlives the daemon,
// and it knows no AI CLI.
package holder

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"agentd/aca"
	"agentd/internal/system/platform"
	"agentd/internal/terminal/attach"
	"agentd/rpc"
)

// trimAfter is the quiet after which the memory of a burst of output goes back to the system.
const trimAfter = 2 * time.Second

type holder struct {
	spec Spec
	clis aca.Set
	// launched is the CLI that the agent was started as.
	launched *aca.CLI
	pty      *terminal
	hub      *attach.Hub
	// exited closes when the agent has ended and its last report is on disk.
	exited chan struct{}
	// dismissed closes when the daemon has no more use for the holder.
	dismissed chan struct{}
	dismiss   func()
	// stopping is held for reading by each stop, which the process must outlive.
	stopping sync.RWMutex

	mu sync.Mutex
	// changed is closed and replaced at each change, to wake the steps that wait.
	changed    chan struct{}
	timer      *time.Timer
	trim       *time.Timer
	watch      *watch
	foreground foreground
	keyboard   keyboard
	inbox      inbox
	leftover   leftover
	// complaint is the latest output of a CLI that has not yet shown that it takes our additions.
	complaint []byte
	// stalled is true from when the CLI is found not to take its input until it does.
	stalled bool
	// report is what the daemon is to know, and told what it was last sent.
	report, told  Report
	daemon        *rpc.Conn
	daemonArrival int
}

func newHolder(spec Spec, clis aca.Set, launched *aca.CLI, pty *terminal) *holder {
	h := &holder{
		spec: spec, clis: clis, launched: launched, pty: pty,
		exited: make(chan struct{}), dismissed: make(chan struct{}), changed: make(chan struct{}),
	}
	h.dismiss = sync.OnceFunc(func() { close(h.dismissed) })
	h.hub = attach.NewHub(viewers{h})

	h.mu.Lock()
	defer h.mu.Unlock()
	h.watch = newWatch(spec.Cols, spec.Rows, launched, questionPrefix(), time.Now())
	h.watch.busy = h.isBusy
	if spec.Env[envStatus] == "0" {
		h.watch.term.IgnoreStatus()
	}
	h.timer = time.AfterFunc(time.Hour, h.tick)
	h.trim = time.AfterFunc(trimAfter, h.shrink)
	h.startForeground()
	h.publish()
	return h
}

// readOutput feeds the agent's output to the screen until the terminal closes. It reads under
// the lock, so that whoever holds that finds all output either on the screen or in the terminal.
func (h *holder) readOutput() {
	conn, err := h.pty.master.SyscallConn()
	buffer, open := make([]byte, platform.TerminalRead), true
	portion := portion{size: len(buffer), most: len(buffer)}
	for err == nil && open {
		err = conn.Read(func(fd uintptr) (done bool) {
			h.mu.Lock()
			defer h.mu.Unlock()
			n, err := unix.Read(int(fd), buffer[:portion.size])
			if n > 0 {
				began := time.Now()
				h.output(buffer[:n])
				portion.adapt(n, time.Since(began))
			}
			open = n > 0 || err == unix.EAGAIN || err == unix.EINTR
			return err != unix.EAGAIN
		})
		if portion.slow {
			// A holder has one thread, which requests must get too.
			runtime.Gosched()
		}
	}
}

func (h *holder) output(p []byte) {
	// Before the output, so that a new program's first signal is not forgotten with the old one's.
	h.checkGroup()
	h.leftover.deaf = false
	effects := h.watch.output(p, time.Now())
	h.pty.write(effects.Replies)
	h.hub.Output(p, effects.Forward)
	if effects.FrameEnded {
		h.checkForeground()
	}
	h.noteStart(p)
	h.trim.Reset(trimAfter)
	h.publish()
}

func (h *holder) shrink() {
	h.mu.Lock()
	h.watch.term.PackHistory()
	h.mu.Unlock()
	debug.FreeOSMemory()
}

func (h *holder) tick() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.checkForeground()
	h.watch.tick(time.Now())
	h.publish()
}

// publish follows every change: it wakes waiting steps, sets the timer and tells the daemon.
func (h *holder) publish() {
	close(h.changed)
	h.changed = make(chan struct{})
	if due := h.watch.due(); due.IsZero() || h.hasExited() {
		h.timer.Stop()
	} else {
		h.timer.Reset(time.Until(due))
	}
	h.noteStart(nil)
	h.sweep()
	h.refreshReport()
	if !reflect.DeepEqual(&h.report, &h.told) {
		h.report.Seq++
		h.told = h.report
		if h.daemon != nil {
			h.daemon.Notify(methodReport, h.told)
		}
	}
}

func (h *holder) refreshReport() {
	report := &h.report
	if h.hasExited() {
		return
	}
	// A CLI that is slow to make its worktree counts as running before it has gone there, and draws its box only then.
	hasStarted := report.Process != rpc.ProcessRunning && h.watch.process() == rpc.ProcessRunning
	if (hasStarted || h.watch.hadBox && !h.foreground.hadBox) && !h.foreground.shell {
		h.checkDirectory()
	}
	h.foreground.hadBox = h.watch.hadBox
	report.Process = h.watch.process()
	if h.foreground.shell {
		report.Process, report.InShell = rpc.ProcessShell, true
	}
	report.View, report.Session = h.watch.view, h.watch.reading.Session
	if h.stalled {
		report.View.Finished, report.View.Why = false, stallWhy
	} else if h.leftover.deaf {
		report.View.Finished, report.View.Why = false, "the program has not shown what was last pasted"
	}
	report.Delivery.Echoed = h.watch.trace.echoed
	if report.Turns != h.watch.turns {
		report.Turns, report.Looked, report.Interrupted = h.watch.turns, false, false
	}
	report.Looked = report.Looked && !h.watch.working
	if !h.watch.working {
		report.Call = ""
	}
}

func (h *holder) hasExited() bool { return h.report.Process == rpc.ProcessExited }
