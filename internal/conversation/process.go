package conversation

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentd/aca"
	"agentd/internal/system/proc"
)

// clockSlack covers the coarseness of the times of files, entries and processes.
const clockSlack = time.Second

// process is a live process whose end we wait for.
type process struct {
	pid int
	// stop is nil once the process has been released.
	stop func()
}

func (p *process) release() {
	if p != nil && p.stop != nil {
		p.stop()
		p.stop = nil
	}
}

// watchProcess runs exited on the loop when a process ends. It returns nil unless the process
// is alive and had started by the time it was seen: a later one has only got the same pid.
func (l *Library) watchProcess(pid int, seen time.Time, exited func()) *process {
	p := &process{pid: pid}
	stop, err := proc.OnExit(pid, func() {
		l.loop.add(func() {
			if p.stop != nil {
				exited()
			}
		})
	})
	if p.stop = stop; err != nil {
		p.stop = func() {} // it has gone, or the system is too old to tell of its end
	}
	if info, err := proc.Stat(pid); err != nil || info.Zombie || info.Started.After(seen.Add(clockSlack)) {
		p.release()
		return nil
	}
	return p
}

// processesOf returns the live processes of those CLIs.
func processesOf(clis aca.Set) []int {
	var pids []int
	for _, info := range proc.All() {
		if !info.Zombie && runs(info.PID, clis) {
			pids = append(pids, info.PID)
		}
	}
	return pids
}

func runs(pid int, clis aca.Set) bool {
	args, _ := proc.Args(pid)
	return clis.ByCommand(args) != nil
}

// family returns a process and those under it that are the same run of a CLI: what a wrapper or a
// launcher has started. A tool's commands are in another process group, or under a shell.
func family(pid int, cli *aca.CLI) []int {
	pids := []int{pid}
	parent, err := proc.Stat(pid)
	if err != nil {
		return pids
	}
	isWrapper := !runs(pid, aca.Set{cli})
	for _, child := range proc.Children(pid) {
		if info, err := proc.Stat(child); err == nil && info.Group == parent.Group && (isWrapper || runs(child, aca.Set{cli})) {
			pids = append(pids, family(child, cli)...)
		}
	}
	return pids
}

// census looks for the processes that hold transcripts open, one search at a time.
type census struct {
	wanted []*entry
	busy   bool
}

// wantHolder looks for the process of a session whose CLI leaves no note.
func (l *Library) wantHolder(e *entry) {
	if e.holder != nil || e.store != nil || e.cli.Transcripts.ReadLive != nil || !l.recent(e.modified) || l.claimed(e) {
		return
	}
	l.census.wanted = append(l.census.wanted, e)
	select {
	case <-l.scanned:
		l.startCensus()
	default: // the first scan ends with one search for all
	}
}

func (l *Library) startCensus() {
	for _, t := range l.censusTasks() {
		l.start(t)
	}
}

func (l *Library) censusTasks() []task {
	entries := l.census.wanted
	if l.census.busy || len(entries) == 0 {
		return nil
	}
	l.census = census{busy: true}
	var clis aca.Set
	for _, e := range entries {
		if !slices.Contains(clis, e.cli) {
			clis = append(clis, e.cli)
		}
	}
	return []task{func() func() {
		holders := map[string]int{}
		for _, pid := range processesOf(clis) {
			for _, path := range proc.OpenFiles(pid) {
				for _, cli := range clis {
					holders[marked(cli, path)] = pid
				}
			}
		}
		seen := time.Now()
		return func() {
			for _, e := range entries {
				if pid := holders[e.path]; pid != 0 && pid != os.Getpid() && l.warm[e] && e.holder == nil {
					l.hold(e, pid, seen)
				}
			}
			l.census.busy = false
			l.startCensus()
		}
	}}
}

func (l *Library) hold(e *entry, pid int, seen time.Time) {
	gone := func() {
		e.holder, l.ended[e.key] = nil, time.Now()
		l.read(e)
	}
	if e.holder = l.watchProcess(pid, seen, gone); e.holder == nil {
		gone()
		return
	}
	delete(l.ended, e.key)
	l.settle(e)
}

// InUse reports whether a session's process is known to be alive, another process holds its file or
// its lock open, or it is in a turn while its CLI runs in its directory. It takes what Find takes,
// and also a managed agent's session id.
func (l *Library) InUse(id string) bool {
	var check func() bool
	l.withEntry(id, func(e *entry) {
		// A process that held the file may since have closed it, so only a note counts as it stands.
		announced := l.noteOf(func(n *note) bool { return n.key() == e.key }) != nil
		// A turn from before an agent left the session has ended with that agent, whatever its record says.
		unowned := !l.claimed(e) && l.retired[e.key].IsZero()
		inTurn := unowned && e.cli.Transcripts.ReadLive == nil && active(l.describe(e, &clock{now: time.Now()}))
		sessionID, cwd, managed := e.key.id, e.session.Cwd, l.managedPIDs(e.cli)
		check = func() bool {
			return announced || e.store == nil && heldOpen(e.cli, e.path, sessionID) || inTurn && runsIn(resolve(cwd), e.cli, managed)
		}
	})
	return l.ctx.Err() == nil && check != nil && check()
}

// heldOpen reports whether another process has a session's file open, or a lock with its id.
func heldOpen(cli *aca.CLI, path, sessionID string) bool {
	for pid, paths := range proc.AllOpenFiles() {
		if pid != os.Getpid() && slices.ContainsFunc(paths, func(open string) bool {
			return marked(cli, open) == path || filepath.Base(open) == sessionID+".lock"
		}) {
			return true
		}
	}
	return false
}

// marked returns the transcript that an open file stands for, which is most often that file itself.
func marked(cli *aca.CLI, open string) (transcript string) {
	if heldBy := cli.Transcripts.HeldBy; heldBy != nil {
		_ = contain(func() { transcript = heldBy(open) })
	}
	return cmp.Or(transcript, open)
}

func (l *Library) managedPIDs(cli *aca.CLI) []int {
	var pids []int
	for f := range l.followers {
		if f.agent.CLI == cli && f.agent.PID != 0 {
			pids = append(pids, f.agent.PID)
		}
	}
	return pids
}

// runsIn reports whether a CLI runs in a directory, other than in the families of some processes.
func runsIn(dir string, cli *aca.CLI, apartFrom []int) bool {
	here := slices.DeleteFunc(processesOf(aca.Set{cli}), func(pid int) bool {
		if slices.Contains(apartFrom, pid) {
			return true
		}
		cwd, _ := proc.Cwd(pid)
		return cwd != dir
	})
	for _, pid := range apartFrom {
		if len(here) > 0 {
			known := family(pid, cli)
			here = slices.DeleteFunc(here, func(pid int) bool { return slices.Contains(known, pid) })
		}
	}
	return len(here) > 0
}
