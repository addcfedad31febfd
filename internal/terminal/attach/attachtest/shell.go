package attachtest

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// Shell starts a command in the window. A session's leader takes the terminal with it on
// macOS, so a shell stays as a person's would.
func (w *Window) Shell(cmd *exec.Cmd) {
	w.t.Helper()
	const script = `"$@"; echo "status $?"; read -r line; echo "read $line"; read -r line`
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", script, "sh", cmd.Path}, cmd.Args[1:]...)
	StartOn(w.t, w.TTY, cmd)
}

// AwaitEnd waits for the end of Shell's command, and checks that the shell has its terminal back.
func (w *Window) AwaitEnd(status int) {
	w.t.Helper()
	w.AwaitText(fmt.Sprint("status ", status))
	w.AwaitRestored()
	w.Type("next\r")
	w.AwaitText("read next")
}

// StartOn starts a command with a controlling terminal, and kills it when the test ends.
func StartOn(tb testing.TB, tty *os.File, cmd *exec.Cmd) {
	tb.Helper()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
}
