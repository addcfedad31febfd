package proc

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) {
	if os.Getenv("COLOUR") == "dark red" {
		held, _ := os.Create("held")
		fmt.Println()
		_, _ = io.Copy(held, os.Stdin)
		return
	}
	goleak.VerifyTestMain(m)
}

// start runs this program in its own session, where it holds the file "held" open until it is killed.
// A shell would not do: macOS hides the environment of Apple's own programs.
func start(t *testing.T) *exec.Cmd {
	t.Helper()
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	self, _ := os.Executable()
	cmd := exec.Command(self, "", "two words")
	cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, []string{"COLOUR=dark red"}, &syscall.SysProcAttr{Setsid: true}
	_, _ = cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	if _, err := bufio.NewReader(out).ReadByte(); err != nil {
		t.Fatal(err)
	}
	return cmd
}

func TestDescribesAProcess(t *testing.T) {
	cmd := start(t)
	pid := cmd.Process.Pid
	info, err := Stat(pid)
	if want := (Info{PID: pid, Parent: os.Getpid(), Group: pid, Session: pid, Started: info.Started}); err != nil || info != want {
		t.Errorf("Stat = %+v, %v; want %+v", info, err, want)
	}
	if time.Since(info.Started).Abs() > time.Minute {
		t.Errorf("Started = %v", info.Started)
	}
	if !slices.Contains(All(), info) {
		t.Error("All lacks the process")
	}
	if got, err := Args(pid); !slices.Equal(got, cmd.Args) {
		t.Errorf("Args = %q, %v", got, err)
	}
	if got, err := Environ(pid); !slices.Contains(got, "COLOUR=dark red") {
		t.Errorf("Environ = %q, %v", got, err)
	}
	if got, err := Cwd(pid); got != cmd.Dir {
		t.Errorf("Cwd = %q, %v", got, err)
	}
	if got, err := Input(pid); got != "" || err != nil {
		t.Errorf("Input of a pipe = %q, %v", got, err)
	}
	for _, got := range [][]string{OpenFiles(pid), AllOpenFiles()[pid]} {
		if !slices.Contains(got, filepath.Join(cmd.Dir, "held")) {
			t.Errorf("open files = %q", got)
		}
	}
	for _, children := range [][]int{Children(os.Getpid()), childrenAmongAll(os.Getpid())} {
		if !slices.Equal(children, []int{pid}) {
			t.Errorf("children = %v, want %d", children, pid)
		}
	}
}

func TestInputNamesADevice(t *testing.T) {
	cmd := exec.Command("sleep", "600")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	if got, err := Input(cmd.Process.Pid); got != os.DevNull {
		t.Errorf("Input = %q, %v", got, err)
	}
}

func TestOnExit(t *testing.T) {
	cmd := start(t)
	pid := cmd.Process.Pid
	stop, err := OnExit(pid, func() { t.Error("a stopped watch reported") })
	if err != nil {
		t.Fatal(err)
	}
	stop()
	exited := make(chan struct{})
	if stop, err = OnExit(pid, func() { close(exited) }); err != nil {
		t.Fatal(err)
	}
	defer stop()
	_ = cmd.Process.Kill()
	select {
	case <-exited:
	case <-time.After(time.Minute):
		t.Fatal("the exit was not reported")
	}
	_ = cmd.Wait()
	if _, err := Stat(pid); err == nil {
		t.Error("Stat found a process that has gone")
	}
	if _, err := OnExit(pid, func() {}); err == nil {
		t.Error("OnExit watches a process that has gone")
	}
}
