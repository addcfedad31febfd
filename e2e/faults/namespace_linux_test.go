package faults

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

const namespacedVariable = "AGENTD_TEST_NAMESPACED"

// namespaced runs the test again with mounts and pids of its own, and returns true in that run.
func namespaced(t *testing.T) bool {
	t.Helper()
	if os.Getenv(namespacedVariable) != "" {
		must(t, syscall.Mount("proc", "/proc", "proc", 0, ""))
		return true
	}
	t.Parallel()
	self, err := os.Executable()
	must(t, err)
	if output, err := inNamespaces("mount", "-t", "proc", "proc", "/proc").CombinedOutput(); err != nil {
		skipAloud(t, fmt.Sprintf("no mount and pid namespaces can be made here: %v %s", err, output))
	}
	// The shell is there to reap orphans.
	if output, err := inNamespaces("sh", "-c", `"$0" -test.run "$1"; exit $?`, self, "^"+t.Name()+"$").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

func inNamespaces(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), namespacedVariable+"=1")
	// With Unshareflags, Go also keeps the new mounts from spreading.
	command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID, Unshareflags: syscall.CLONE_NEWNS}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		command.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		command.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: uid, Size: 1}}
		command.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: gid, Size: 1}}
	}
	return command
}
