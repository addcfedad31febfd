package holder

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"agentd/internal/system/proc"
)

// politeFor is how long processes get to end by themselves.
const politeFor = 3 * time.Second

// stop ends the agent and its descendants: politely, and then by force.
func (h *holder) stop() {
	h.mu.Lock()
	h.report.Stopped = h.report.Stopped || !h.hasExited()
	h.mu.Unlock()
	endAll(h.family)
}

// EndLeftovers ends what outlived a holder that was killed: the processes of its run, which began at since.
// They are known by the variable that they inherited.
func (f Files) EndLeftovers(since time.Time) {
	endAll(func() []proc.Info {
		return slices.DeleteFunc(proc.All(), func(info proc.Info) bool {
			// A process's start may be given up to a second early.
			if info.PID <= 1 || info.Zombie || info.Started.Before(since.Add(-time.Second)) {
				return true
			}
			env, _ := proc.Environ(info.PID)
			return !slices.Contains(env, EnvHolder+"="+f.Control()) || info.PID == os.Getpid() || isOurService(info)
		})
	})
}

func endAll(find func() []proc.Info) {
	family := find()
	// An interactive shell ignores SIGTERM, and a stopped process acts on nothing.
	signalAll(family, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGCONT)
	awaitExits(family, politeFor)
	// A few rounds catch what was forked meanwhile.
	for range 5 {
		if family = append(find(), alive(family)...); len(family) == 0 {
			break
		}
		signalAll(family, syscall.SIGKILL)
		awaitExits(family, time.Second)
	}
}

// family lists the agent's processes: the holder's descendants, the terminal's session and the strays.
func (h *holder) family() []proc.Info {
	all := proc.All()
	children := map[int][]proc.Info{}
	var family []proc.Info
	// Once the agent has ended, its pid may lead a stranger's session.
	reused := slices.ContainsFunc(all, func(info proc.Info) bool { return info.PID == h.pty.pid && info.Parent != os.Getpid() })
	strayed := strays(all, EnvHolder+"="+h.spec.Files.Control())
	for _, info := range all {
		if info.Parent == os.Getpid() || (info.Session == h.pty.pid && !reused) || strayed[info.PID] {
			family = append(family, info)
		} else {
			children[info.Parent] = append(children[info.Parent], info)
		}
	}
	for i := 0; i < len(family); i++ {
		if family[i].Zombie || isOurService(family[i]) {
			family = slices.Delete(family, i, i+1)
			i--
			continue
		}
		family = append(family, children[family[i].PID]...)
	}
	return family
}

// isOurService recognises a daemon that the agent happened to start by running agentd, and
// that daemon's holders. They belong to the user, not to this agent.
func isOurService(info proc.Info) bool {
	args, _ := proc.Args(info.PID)
	return info.Session == info.PID && len(args) > 1 && (args[1] == "serve" || args[1] == "holder") && isSameProgram(args[0])
}

func isSameProgram(path string) bool { return filepath.Base(path) == filepath.Base(os.Args[0]) }

// alive keeps the processes that still run, telling a reused pid by its start time.
func alive(processes []proc.Info) []proc.Info {
	return slices.DeleteFunc(slices.Clone(processes), func(was proc.Info) bool {
		now, err := proc.Stat(was.PID)
		return err != nil || now.Zombie || !now.Started.Equal(was.Started)
	})
}

func signalAll(processes []proc.Info, signals ...syscall.Signal) {
	for _, info := range alive(processes) {
		for _, signal := range signals {
			_ = syscall.Kill(info.PID, signal)
		}
	}
}

func awaitExits(processes []proc.Info, limit time.Duration) {
	timeout := time.NewTimer(limit)
	defer timeout.Stop()
	for _, info := range processes {
		ended := make(chan struct{})
		cancel, err := proc.OnExit(info.PID, func() { close(ended) })
		if err != nil {
			continue
		}
		select {
		case <-ended:
			cancel()
		case <-timeout.C:
			cancel()
			return
		}
	}
}
