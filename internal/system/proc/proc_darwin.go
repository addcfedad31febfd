package proc

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// stopped and zombie are SSTOP and SZOMB in sys/proc.h.
const stopped, zombie = 4, 5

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

// Children returns the pids of a process's children.
func Children(pid int) []int {
	// The kernel's own process, 0, is its own parent.
	return slices.DeleteFunc(listOf(callListPIDs, byParent, pid), func(child int) bool { return child == pid })
}

// Busy reports whether one of a process's threads runs or waits for a CPU.
func Busy(pid int) bool {
	var task [taskInfoSize]byte
	_, err := procInfo(callPIDInfo, pid, taskInfo, 0, task[:])
	return err == nil && binary.NativeEndian.Uint32(task[runningThreadsAt:]) > 0
}

// Args returns a process's command line.
func Args(pid int) ([]string, error) {
	args, _, err := launch(pid)
	return args, err
}

// Environ returns the environment that a process started with, as NAME=value.
// It fails for Apple's own programs, whose environment macOS hides.
func Environ(pid int) ([]string, error) {
	_, env, err := launch(pid)
	if err == nil && len(env) == 0 {
		err = fmt.Errorf("macOS shows no environment for process %d", pid)
	}
	return env, err
}

func launch(pid int) (args, env []string, err error) {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the arguments of process %d: %w", pid, err)
	}
	return parseProcArgs(data)
}

// Cwd returns a process's directory.
func Cwd(pid int) (string, error) {
	var paths [cwdInfoSize]byte
	if _, err := procInfo(callPIDInfo, pid, cwdInfo, 0, paths[:]); err != nil {
		return "", fmt.Errorf("reading the directory of process %d: %w", pid, err)
	}
	if paths[cwdPathAt] == 0 {
		return "", fmt.Errorf("the directory of process %d has no path", pid)
	}
	return unix.ByteSliceToString(paths[cwdPathAt:]), nil
}

// Input returns the path of a process's standard input. That of a pipe or a socket is empty.
func Input(pid int) (string, error) {
	path, err := pathOf(pid, 0)
	if err == unix.EBADF {
		return "", nil
	}
	return path, err
}

func pathOf(pid, fd int) (string, error) {
	var file [fileInfoSize]byte
	_, err := procInfo(callFDInfo, pid, fileInfo, fd, file[:])
	return unix.ByteSliceToString(file[filePathAt:]), err
}

// OpenFiles returns the paths that a process holds open.
func OpenFiles(pid int) []string {
	var paths []string
	for pair := range slices.Chunk(listOf(callPIDInfo, pid, listFDs), 2) {
		if pair[1] != fdTypeVnode {
			continue
		}
		if path, _ := pathOf(pid, pair[0]); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}
