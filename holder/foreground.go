package holder

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/system/proc"
)

// foreground is the program that gets the keys.
type foreground struct {
	program
	group int
	// fixed is true when the agent's own process is a known CLI, so nothing can replace it.
	fixed bool
	// recognised is true once a CLI has been known by its command, not by the word of --kind.
	recognised bool
	// changes counts the times that another program took over.
	changes  int
	stopExit func()
	// searchedAt is when the process tree was last searched, and search the timer for the next time.
	searchedAt time.Time
	search     *time.Timer
	// searchedStarted is true if the program had finished starting by then.
	searchedStarted bool
	// hadBox is true if the program had drawn its input box by the last report.
	hadBox bool
}

type program struct {
	// cli is nil at a shell's prompt, and in a wrapper whose CLI has ended.
	cli   *aca.CLI
	pid   int
	shell bool
}

const (
	// directoryCheckAfter leaves a wrapper the time to change its directory.
	directoryCheckAfter = 300 * time.Millisecond
	// searchEvery rations searches of the process tree, which on some systems read every process.
	searchEvery = 200 * time.Millisecond
)

func (h *holder) startForeground() {
	pid := h.pty.pid
	h.foreground = foreground{program: program{cli: h.launched, pid: pid}, group: pid}
	h.foreground.fixed = h.clis.ByCommand(h.spec.Args) == h.launched
	h.report.Kind, h.report.PID, h.report.Group = h.launched.Kind, pid, pid
	if isInteractiveShell(h.spec.Args) {
		h.become(program{pid: pid, shell: true})
	}
	h.checkDirectory()
	time.AfterFunc(directoryCheckAfter, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.checkDirectory()
		h.publish()
	})
}

func (h *holder) checkDirectory() {
	if cwd, err := proc.Cwd(h.behindLauncher(h.foreground.pid)); err == nil && !h.hasExited() {
		h.report.Cwd = cwd
	}
}

// behindLauncher returns the process that does a CLI's work. What a tool runs is under a shell, or does not read the terminal.
func (h *holder) behindLauncher(pid int) int {
	cli := h.foreground.cli
	if cli == nil || !cli.HasLauncher {
		return pid
	}
	for _, child := range proc.Children(pid) {
		if args, _ := proc.Args(child); (aca.Set{cli}).ByCommand(args) != nil && h.readsTerminal(child) {
			return h.behindLauncher(child)
		}
	}
	return pid
}

// checkGroup is the check that is cheap enough for every read.
func (h *holder) checkGroup() {
	if !h.foreground.fixed && h.pty.foregroundGroup() != h.foreground.group {
		h.checkForeground()
	}
}

func (h *holder) checkForeground() {
	defer h.noteBindings()
	if h.foreground.fixed || h.hasExited() {
		return
	}
	group := h.pty.foregroundGroup()
	if group <= 0 {
		return
	}
	found := h.identify(group)
	h.foreground.group, h.report.Group = group, group
	if found != h.foreground.program {
		h.become(found)
	}
}

func (h *holder) identify(group int) program {
	now := h.foreground
	args, err := proc.Args(group)
	// A subshell has its shell's arguments, so any shell but the agent's own may be running a CLI.
	atShell := isInteractiveShell(args)
	if atShell && group == h.pty.pid {
		return program{pid: group, shell: true}
	}
	same := now.cli != nil
	if atShell {
		// A program that has replaced itself with a shell keeps its pid.
		same = now.shell || same && now.pid != group
	}
	if group == now.group && same && isRunning(now.pid) && !h.searchIsDue() {
		return now.program
	}
	h.foreground.searchedAt, h.foreground.searchedStarted = time.Now(), h.watch.started
	if found, ok := h.findCLI(group); ok {
		h.foreground.recognised = true
		return found
	}
	switch {
	case atShell:
		return program{pid: group, shell: true}
	case group == now.group && !now.shell && now.recognised && (now.cli == nil || now.cli.Kind != aca.Generic):
		return program{pid: now.pid}
	case err != nil && group != h.pty.pid:
		// A shell's command has ended, and the shell has not yet taken the terminal back.
		return program{pid: now.pid, shell: now.shell}
	case group == h.pty.pid && !now.recognised:
		return program{cli: h.launched, pid: group}
	}
	return program{cli: h.clis.ByKind(aca.Generic), pid: group}
}

func isRunning(pid int) bool {
	info, err := proc.Stat(pid)
	return err == nil && !info.Zombie
}

// searchIsDue reports whether to look now for a CLI behind the running program. If it is
// only too soon, the look is put off, since no more output may come to prompt it.
func (h *holder) searchIsDue() bool {
	now := &h.foreground
	known := now.cli != nil && now.cli.Kind != aca.Generic
	if known && (now.pid != h.pty.pid || (now.searchedStarted)) {
		return false
	}
	wait := time.Until(now.searchedAt.Add(searchEvery))
	if wait > 0 && h.watch.lastOutput.After(now.searchedAt) {
		if now.search != nil {
			now.search.Stop()
		}
		now.search = time.AfterFunc(wait, h.tick)
	}
	return wait <= 0
}

// findCLI returns the outermost known CLI in the foreground group.
func (h *holder) findCLI(group int) (program, bool) {
	const maxProcesses = 64
	queue := []int{h.pty.pid}
	for i := 0; i < len(queue) && i < maxProcesses; i++ {
		pid := queue[i]
		if info, err := proc.Stat(pid); err == nil && !info.Zombie && info.Group == group && h.readsTerminal(pid) {
			args, _ := proc.Args(pid)
			if cli := h.clis.ByCommand(args); cli != nil {
				if h.launched.Kind != aca.Generic && group == h.pty.pid {
					// The user's word for a command outranks its name.
					cli = h.launched
				}
				return program{cli: cli, pid: pid}, true
			}
		}
		queue = append(queue, proc.Children(pid)...)
	}
	return program{}, false
}

// readsTerminal tells a CLI that a person uses from one that a program runs as a tool.
// A process that cannot be asked counts as the first.
func (h *holder) readsTerminal(pid int) bool {
	input, err := proc.Input(pid)
	return err != nil || input == h.pty.name || input == "/dev/tty"
}

func (h *holder) become(next program) {
	old := h.foreground.program
	h.foreground.program = next
	h.report.PID = next.pid
	if h.foreground.stopExit != nil {
		h.foreground.stopExit()
		h.foreground.stopExit = nil
	}
	if next.cli != nil && next.pid != h.pty.pid {
		h.foreground.stopExit, _ = proc.OnExit(next.pid, h.tick)
	}
	h.checkDirectory()
	if old.cli == next.cli && old.pid == h.pty.pid && !old.shell && !next.shell {
		// The wrapper's child is the CLI that was expected all along.
		return
	}
	h.foreground.changes++
	h.report.Status, h.leftover = aca.Status{}, leftover{}
	if next.cli != nil {
		h.report.Kind = next.cli.Kind
	} else if next.shell {
		h.report.Kind = aca.Generic
	}
	if old.cli != nil && old.cli.Kind != aca.Generic {
		h.watch.term.ForgetSignals()
		h.pty.dropBacklog()
	}
	h.watch.needsPasteMode = next.cli != nil && next.cli.Checked != ""
	h.watch.follow(next.cli, time.Now())
}

var shells = []string{"ash", "bash", "csh", "dash", "elvish", "fish", "ksh", "mksh", "nu", "pwsh", "sh", "tcsh", "xonsh", "zsh"}

// isInteractiveShell reports whether the arguments are those of a shell that reads commands
// from its terminal, not from a script or from -c.
func isInteractiveShell(args []string) bool {
	if len(args) == 0 || !slices.Contains(shells, strings.TrimPrefix(filepath.Base(args[0]), "-")) {
		return false
	}
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains([]string{"-o", "+o", "-O", "+O", "-C", "--rcfile", "--init-file", "--init-command"}, arg):
			i++
		case arg == "-s":
			return true
		case arg == "--command" || !strings.ContainsAny(arg[:min(len(arg), 1)], "-+"):
			return false
		case !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c"):
			return false
		}
	}
	return true
}
