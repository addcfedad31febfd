// Package pager shows a diff on a terminal as the user's git would: through its pager, and in its colours.
package pager

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	"golang.org/x/term"

	"agentd/internal/client/display"
	"agentd/internal/git"
	"agentd/rpc"
)

// Terminal is where a person reads.
type Terminal struct {
	out *os.File
	git git.Git
}

// For returns nil unless out is a terminal.
func For(out io.Writer) *Terminal {
	file, ok := out.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return &Terminal{file, git.Git{Program: "git", Env: rpc.EnvFrom(os.Environ())}}
}

// Colors returns git's colours for a diff. Without git they are its defaults.
func (t *Terminal) Colors(ctx context.Context) display.PatchColors {
	wanted, err := t.git.Run(ctx, "config", "--get-colorbool", "color.diff", "true")
	if os.Getenv("NO_COLOR") != "" || wanted == "false" {
		return display.PatchColors{}
	} else if err != nil {
		return display.PatchColors{Meta: "\x1b[1m", Frag: "\x1b[36m", Old: "\x1b[31m", New: "\x1b[32m"}
	}
	color := func(slot, otherwise string) string {
		sequence, _ := t.git.Run(ctx, "config", "--get-color", "color.diff."+slot, otherwise)
		return sequence
	}
	return display.PatchColors{
		Meta: color("meta", "bold"), Frag: color("frag", "cyan"), Old: color("old", "red"), New: color("new", "green"), Context: color("context", ""),
	}
}

// command returns the pager that git diff would run, or "".
func (t *Terminal) command(ctx context.Context) string {
	own, err := t.git.Run(ctx, "config", "pager.diff")
	if err == nil {
		switch on, err := t.git.Run(ctx, "config", "--type=bool", "pager.diff"); {
		case on == "false":
			return ""
		case err != nil && os.Getenv("GIT_PAGER") == "":
			return own
		}
	}
	pager, _ := t.git.Run(ctx, "var", "GIT_PAGER")
	return pager
}

// Page shows a text, and returns when the person has left the pager.
func (t *Terminal) Page(ctx context.Context, text string) error {
	command := t.command(ctx)
	if command != "" && command != "cat" {
		pager := exec.CommandContext(ctx, "/bin/sh", "-c", command)
		// These are what git sets, unless the person has.
		pager.Env = append([]string{"LESS=FRX", "LV=-c", "GIT_PAGER_IN_USE=true"}, os.Environ()...)
		pager.Stdin, pager.Stdout, pager.Stderr = strings.NewReader(text), t.out, os.Stderr
		// Ctrl+C is the pager's, which would otherwise be left behind on the terminal.
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		defer signal.Stop(interrupts)
		const notFound = 127
		err := pager.Run()
		if exit, ran := errors.AsType[*exec.ExitError](err); err == nil || ran && exit.ExitCode() != notFound {
			return nil
		}
	}
	_, err := fmt.Fprint(t.out, text)
	return err
}
