// Package cliversion asks a CLI for its version, and orders versions.
package cliversion

import (
	"context"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Ask runs the program with --version in dir, and returns the first version that it prints.
// An empty dir and a nil env are this process's. Before are the words that lead to the CLI, as after npx.
func Ask(ctx context.Context, program, dir string, env []string, before ...string) (string, error) {
	command := exec.CommandContext(ctx, program, slices.Concat(before, []string{"--version"})...)
	command.Dir, command.Env = dir, env
	// A launcher's children must end with it.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	var remarks strings.Builder
	command.Stderr = &remarks
	output, err := command.Output()
	if len(output) == 0 && err == nil {
		// Older versions of Pi print theirs on stderr.
		output = []byte(remarks.String())
	}
	return string(regexp.MustCompile(`\d+(\.\d+)+`).Find(output)), err
}

// Compare is negative if a is older than b, zero if they are the same, and else positive.
func Compare(a, b string) int { return slices.Compare(numbers(a), numbers(b)) }

func numbers(version string) []int {
	var parts []int
	for part := range strings.SplitSeq(version, ".") {
		number, _ := strconv.Atoi(part)
		parts = append(parts, number)
	}
	return parts
}
