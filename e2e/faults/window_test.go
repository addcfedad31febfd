package faults

import (
	"syscall"
	"testing"

	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/testrig"
)

// ended is what a window shows once its command has.
const ended = "the command ended"

// inWindow runs an agentd command in a person's terminal, until the test ends.
func inWindow(t *testing.T, s *testrig.Sandbox, args ...string) *attachtest.Window {
	t.Helper()
	window := attachtest.NewWindow(t, attachtest.Options{Cols: 160, Rows: 30})
	command := s.Command(args...)
	command.Path, command.Args = "/bin/sh", append([]string{"sh", "-c", `"$@"; echo ` + ended + `; read -r line`, "sh"}, command.Args...)
	command.Stdin, command.Stdout, command.Stderr = window.TTY, window.TTY, window.TTY
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(t, command.Start())
	t.Cleanup(func() { _, _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL), command.Wait() }) //nolint:forbidigo // It is the group of a command that was started here.
	return window
}

// attached returns a window on an agent whose input box is empty.
func attached(t *testing.T, s *testrig.Sandbox, agent *testrig.Fake) *attachtest.Window {
	t.Helper()
	window := inWindow(t, s, "attach", agent.ID)
	window.AwaitText("Type a prompt")
	return window
}
