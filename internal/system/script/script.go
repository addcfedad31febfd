// Package script runs a user's shell command, such as a set-up or a check, so that it
// cannot outlive the daemon.
package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"agentd/rpc"
)

// guarded runs $1 beside a guard, which ends the process group unless it reads a line. The
// pipe also closes when the daemon is killed, so the next daemon's run never meets this one.
const guarded = `( (trap '' TERM; read -r _ <&3 || { kill 0; sleep 1; kill -9 0; }) >/dev/null 2>&1 & )
exec /bin/sh -c "$1" 3<&-`

// Run runs command with /bin/sh and no input. show, which may be nil, gets the output as it
// comes. The error of a command that fails ends with its last lines.
func Run(ctx context.Context, command, dir string, env rpc.Env, show func(string)) error {
	return RunInto(ctx, command, dir, env, show, io.Discard)
}

// RunInto is Run, and also writes all of the output to whole.
func RunInto(ctx context.Context, command, dir string, env rpc.Env, show func(string), whole io.Writer) error {
	guard, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _, _ = guard.Close(), lifeline.Close() }()

	out := &output{show: show}
	cmd := exec.Command("/bin/sh", "-c", guarded, "sh", command)
	cmd.Dir, cmd.Env, cmd.ExtraFiles = dir, append(env.Pairs(), "PWD="+dir), []*os.File{guard}
	both := io.MultiWriter(out, whole)
	cmd.Stdout, cmd.Stderr = both, both
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// A server that the command leaves running may hold the output open for ever.
	cmd.WaitDelay = time.Second
	defer context.AfterFunc(ctx, func() { _ = lifeline.Close() })()
	err = cmd.Run()
	_, _ = lifeline.WriteString("\n")
	out.flush()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	}
	if tail := out.lastLines(); tail != "" {
		return fmt.Errorf("%.200q failed (%w):\n%s", command, err, tail)
	}
	return fmt.Errorf("%.200q failed (%w)", command, err)
}
