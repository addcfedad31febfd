package doctor

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"agentd/aca"
	"agentd/internal/display"
)

// checkCLIs asks all the CLIs at once, since some take seconds to start.
func checkCLIs(ctx context.Context, clis aca.Set) []Check {
	clis = slices.DeleteFunc(slices.Clone(clis), func(cli *aca.CLI) bool { return cli.Checked == "" || len(cli.Programs) == 0 })
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	checks := make([]Check, len(clis))
	var running sync.WaitGroup
	for i, cli := range clis {
		running.Go(func() { checks[i] = checkCLI(ctx, cli) })
	}
	running.Wait()
	if !slices.ContainsFunc(checks, func(check Check) bool { return check.Status != Absent }) {
		checks = append(checks, Check{"CLIs", Warning, "no known AI CLI is on PATH", "install one; agentd demo needs none"})
	}
	return checks
}

func checkCLI(ctx context.Context, cli *aca.CLI) Check {
	path, err := exec.LookPath(cli.Programs[0])
	if err != nil {
		return Check{cli.Kind, Absent, cli.Programs[0] + " is not on PATH", ""}
	}
	command := exec.CommandContext(ctx, path, "--version")
	// A launcher's children must end with it.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	output, err := command.Output()
	found := regexp.MustCompile(`\d+(\.\d+)+`).FindString(string(output))
	path = display.Path(path)
	tryIt := "run " + path + " --version yourself, and reinstall it if that fails"
	switch {
	case found == "" && ctx.Err() != nil:
		return Check{cli.Kind, Warning, path + " did not give its version in time", tryIt}
	case found == "" && err != nil:
		return Check{cli.Kind, Problem, fmt.Sprintf("%s --version failed: %v", path, err), tryIt}
	case found == "":
		return Check{cli.Kind, Warning, path + " --version printed no version", "see that it is " + cli.Name + ", and not another program of that name"}
	}
	says := found + " at " + path
	switch slices.Compare(numbers(found), numbers(cli.Checked)) {
	case -1:
		return Check{cli.Kind, Warning, says + " is older than " + cli.Checked + ", which was checked", "update " + cli.Name + " if its state reads unknown"}
	case 1:
		return Check{cli.Kind, Warning, says + " is newer than " + cli.Checked + ", which was checked", "if its state reads unknown, see agentd explain NAME and update agentd"}
	}
	return Check{cli.Kind, OK, says + ", the version that was checked", ""}
}

func numbers(version string) []int {
	var parts []int
	for part := range strings.SplitSeq(version, ".") {
		number, _ := strconv.Atoi(part)
		parts = append(parts, number)
	}
	return parts
}
