package proc

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// stopped and zombie are SSTOP and SZOMB in sys/proc.h.
	stopped, zombie = 4, 5
	// numbered leaves out what lsof lists beside descriptors.
	numbered = "^cwd,^txt"
	// lsofLimit bounds a call of lsof, which a dead network volume can hang.
	lsofLimit = 3 * time.Second
)

// Stat describes a process. It fails if there is none with that pid.
func Stat(pid int) (Info, error) {
	found, err := unix.SysctlKinfoProcSlice("kern.proc.pid", pid)
	if err == nil && len(found) == 0 {
		err = unix.ESRCH
	}
	if err != nil {
		return Info{}, fmt.Errorf("reading process %d: %w", pid, err)
	}
	return describe(&found[0]), nil
}

// All describes every process on the machine.
func All() []Info {
	found, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	all := make([]Info, len(found))
	for i := range found {
		all[i] = describe(&found[i])
	}
	return all
}

func describe(p *unix.KinfoProc) Info {
	pid := int(p.Proc.P_pid)
	session, _ := unix.Getsid(pid)
	return Info{
		PID: pid, Parent: int(p.Eproc.Ppid), Group: int(p.Eproc.Pgid), Session: max(session, 0),
		Started: time.Unix(p.Proc.P_starttime.Unix()),
		Zombie:  p.Proc.P_stat == zombie,
		Stopped: p.Proc.P_stat == stopped,
	}
}

// Children returns the pids of a process's children. Without cgo, macOS has no query by parent.
func Children(pid int) []int {
	return childrenAmongAll(pid)
}

// Busy is always false: without cgo, macOS does not tell the state of a process's threads.
func Busy(int) bool { return false }

// Args returns a process's command line.
func Args(pid int) ([]string, error) {
	args, _, err := launch(pid)
	return args, err
}

// Environ returns the environment that a process started with, as NAME=value.
func Environ(pid int) ([]string, error) {
	_, env, err := launch(pid)
	return env, err
}

// launch reads kern.procargs2: a count, the program's path, padding, the arguments, the environment.
func launch(pid int) (args, env []string, err error) {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err == nil && len(data) < 4 {
		err = unix.ESRCH
	}
	if err != nil {
		return nil, nil, fmt.Errorf("reading the arguments of process %d: %w", pid, err)
	}
	_, rest, _ := bytes.Cut(data[4:], []byte{0})
	words := splitAtNULs(bytes.TrimLeft(rest, "\x00"))
	count := min(int(binary.NativeEndian.Uint32(data)), len(words))
	args, env = words[:count:count], words[count:]
	if end := slices.Index(env, ""); end >= 0 {
		env = env[:end]
	}
	return args, env, nil
}

// Cwd returns a process's directory.
func Cwd(pid int) (string, error) {
	paths := lsof("-p", pid, "cwd")[pid]
	if len(paths) == 0 {
		return "", fmt.Errorf("lsof names no directory for process %d", pid)
	}
	return paths[0], nil
}

// OpenFiles returns the paths that a process holds open.
func OpenFiles(pid int) []string {
	return lsof("-p", pid, numbered)[pid]
}

// AllOpenFiles returns the paths that each of this user's processes holds open.
func AllOpenFiles() map[int][]string {
	return lsof("-u", unix.Getuid(), numbered)
}

// lsof returns, by pid, the paths behind some descriptors of the processes that a flag and an id select.
func lsof(flag string, id int, descriptors string) map[int][]string {
	ctx, cancel := context.WithTimeout(context.Background(), lsofLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/usr/sbin/lsof", "-nPw", "-F0pn", "-a", flag, strconv.Itoa(id), "-d", descriptors)
	// In another locale lsof writes accents as escapes.
	cmd.Env = []string{"LC_ALL=en_US.UTF-8"}
	out, _ := cmd.Output() // lsof fails if one descriptor of many is out of reach
	paths, pid := map[int][]string{}, 0
	for _, field := range splitAtNULs(out) {
		switch field = strings.TrimPrefix(field, "\n"); {
		case strings.HasPrefix(field, "p"):
			pid, _ = strconv.Atoi(field[1:])
		case strings.HasPrefix(field, "n/"):
			paths[pid] = append(paths[pid], field[1:])
		}
	}
	return paths
}
