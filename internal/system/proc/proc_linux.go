package proc

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"agentd/internal/system/platform"
)

// tick is the unit of times in /proc, which the kernel keeps at 100 a second for user space.
const tick = 10 * time.Millisecond

// bootTime is read once, because the kernel moves it whenever the clock is set.
var bootTime = sync.OnceValue(func() time.Time {
	data, _ := os.ReadFile("/proc/stat")
	_, rest, _ := strings.Cut(string(data), "\nbtime ")
	line, _, _ := strings.Cut(rest, "\n")
	seconds, _ := strconv.ParseInt(line, 10, 64)
	return time.Unix(seconds, 0)
})

// Stat describes a process. It fails if there is none with that pid.
func Stat(pid int) (Info, error) {
	data, err := os.ReadFile(entry(pid, "stat"))
	if err != nil {
		return Info{}, err
	}
	// The fields follow the program's name, which may itself hold spaces and brackets.
	fields := strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
	const state, parent, group, session, threads, started = 0, 1, 2, 3, 17, 19
	if len(fields) <= started {
		return Info{}, fmt.Errorf("%s has too few fields", entry(pid, "stat"))
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(fields[i])
		return n
	}
	return Info{
		PID: pid, Parent: number(parent), Group: number(group), Session: number(session),
		Started: bootTime().Add(time.Duration(number(started)) * tick),
		// The state is the first thread's. Until the others have ended too, files and locks are still held.
		Zombie:  (fields[state] == "Z" || fields[state] == "X") && number(threads) <= 1,
		Stopped: fields[state] == "T" || fields[state] == "t",
	}, nil
}

// Busy reports whether one of a process's threads runs, or waits for a CPU or the disk.
// macOS does not count the disk.
func Busy(pid int) bool {
	return slices.ContainsFunc(names(entry(pid, "task")), func(thread string) bool {
		data, _ := os.ReadFile(entry(pid, "task/"+thread+"/stat"))
		state := data[bytes.LastIndexByte(data, ')')+1:]
		return bytes.HasPrefix(state, []byte(" R")) || !platform.MacOS && bytes.HasPrefix(state, []byte(" D"))
	})
}

// Args returns a process's command line.
func Args(pid int) ([]string, error) {
	data, err := os.ReadFile(entry(pid, "cmdline"))
	return splitAtNULs(data), err
}

// Environ returns the environment that a process started with, as NAME=value.
func Environ(pid int) ([]string, error) {
	data, err := os.ReadFile(entry(pid, "environ"))
	return splitAtNULs(data), err
}

// Cwd returns a process's directory.
func Cwd(pid int) (string, error) {
	return os.Readlink(entry(pid, "cwd"))
}

// Input returns the path of a process's standard input. That of a pipe or a socket is empty.
func Input(pid int) (string, error) {
	path, err := os.Readlink(entry(pid, "fd/0"))
	if !strings.HasPrefix(path, "/") {
		path = ""
	}
	return path, err
}

// OpenFiles returns the paths that a process holds open.
func OpenFiles(pid int) []string {
	var paths []string
	for _, fd := range names(entry(pid, "fd")) {
		if path, _ := os.Readlink(entry(pid, "fd/"+fd)); strings.HasPrefix(path, "/") {
			paths = append(paths, path)
		}
	}
	return paths
}

// Children returns the pids of a process's children.
func Children(pid int) []int {
	if !listsChildren() {
		return childrenAmongAll(pid)
	}
	var children []int
	for _, thread := range names(entry(pid, "task")) {
		data, _ := os.ReadFile(entry(pid, "task/"+thread+"/children"))
		children = append(children, numbers(strings.Fields(string(data)))...)
	}
	return children
}

// listsChildren reports whether this kernel was built to list each thread's children.
var listsChildren = sync.OnceValue(func() bool {
	_, err := os.Stat(fmt.Sprintf("/proc/self/task/%d/children", os.Getpid()))
	return err == nil
})

// All describes every process on the machine.
func All() []Info {
	var all []Info
	for _, pid := range numbers(names("/proc")) {
		if info, err := Stat(pid); err == nil {
			all = append(all, info)
		}
	}
	return all
}

func entry(pid int, name string) string {
	return "/proc/" + strconv.Itoa(pid) + "/" + name
}

// names lists a folder, which may vanish with its process at any moment.
func names(path string) []string {
	folder, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer folder.Close()
	list, _ := folder.Readdirnames(-1)
	return list
}

// numbers returns those of the words that are numbers.
func numbers(words []string) []int {
	var list []int
	for _, word := range words {
		if n, err := strconv.Atoi(word); err == nil {
			list = append(list, n)
		}
	}
	return list
}
