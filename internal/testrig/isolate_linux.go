package testrig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolatedVariable tells a run of the test program which part it plays.
const (
	isolatedVariable = "AGENTD_TEST_ISOLATED"
	partInit         = "init"
	partTests        = "tests"
)

// isolate runs this program again, with one more variable, in namespaces of its own for the network
// and for pids, and exits as that does. A stray signal or a leftover process then stays inside.
// It returns in the run that is to run the tests.
func isolate(variable string) {
	switch os.Getenv(isolatedVariable) {
	case "":
	case partInit:
		os.Exit(runAsInit())
	default:
		return
	}
	// The death signal follows the thread that started the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for _, ownPids := range []bool{true, false} {
		// A trial with no test, since some systems grant a namespace but no rights in it.
		if err := inNamespaces(ownPids, variable, "-test.list=^$").Run(); err != nil {
			continue
		}
		if !ownPids {
			fmt.Fprintln(os.Stderr, "no pid namespace can be made here, so the tests see the machine's processes")
		}
		cmd := inNamespaces(ownPids, variable, os.Args[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
		_ = cmd.Run()
		os.Exit(cmd.ProcessState.ExitCode())
	}
	fmt.Fprintln(os.Stderr, "no namespace can be made here, so the tests share the machine's network and processes")
}

func again(part string, args ...string) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), isolatedVariable+"="+part)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: unix.SIGKILL}
	return cmd
}

func inNamespaces(ownPids bool, variable string, args ...string) *exec.Cmd {
	cmd := again(partInit, args...)
	cmd.Env = append(cmd.Env, variable)
	attributes := cmd.SysProcAttr
	attributes.Cloneflags = unix.CLONE_NEWNET
	if ownPids {
		// With Unshareflags, Go also keeps the new /proc from spreading to the machine's mounts.
		attributes.Cloneflags, attributes.Unshareflags = unix.CLONE_NEWNET|unix.CLONE_NEWPID, unix.CLONE_NEWNS
	}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		attributes.Cloneflags |= unix.CLONE_NEWUSER
		attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		attributes.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN, unix.CAP_SYS_ADMIN}
	}
	return cmd
}

// runAsInit sets the namespaces up, runs the tests, collects orphans meanwhile, and returns the tests' exit code.
func runAsInit() int {
	runtime.LockOSThread()
	err := raiseLoopback()
	if err == nil && os.Getpid() == 1 {
		err = unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")
	}
	// The tests and the CLIs get none of the rights that the set-up took.
	_ = unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0)
	tests := again(partTests, os.Args[1:]...)
	tests.Stdin, tests.Stdout, tests.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err == nil {
		err = tests.Start()
	}
	for err == nil || errors.Is(err, unix.EINTR) {
		var status unix.WaitStatus
		var pid int
		if pid, err = unix.Wait4(-1, &status, 0, nil); pid == tests.Process.Pid {
			return status.ExitStatus()
		}
	}
	fmt.Fprintln(os.Stderr, "running the tests in their namespaces:", err)
	return 1
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	if err := unix.IoctlIfreq(socket, unix.SIOCGIFFLAGS, request); err != nil || request.Uint16()&unix.IFF_UP != 0 {
		return err
	}
	request.SetUint16(request.Uint16() | unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
