package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"sync"

	"agentd/aca"
	"agentd/internal/client/display"
	"agentd/internal/system/cliversion"
)

// checkCLIs asks all the CLIs at once, since some take seconds to start.
func checkCLIs(ctx context.Context, clis aca.Set) []Check {
	clis = slices.DeleteFunc(slices.Clone(clis), func(cli *aca.CLI) bool { return cli.Checked == "" || len(cli.Programs) == 0 })
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	checks := make([]Check, len(clis))
	var running sync.WaitGroup
	for i, cli := range clis {
		running.Go(func() {
			if checks[i] = checkCLI(ctx, cli); cli.Experimental {
				checks[i].Says += " (experimental: agentd has never been run with it)"
			}
		})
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
	found, err := cliversion.Ask(ctx, path, "", nil)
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
	says, known := found+" at "+path, cli.Checked+", which was checked"
	if cli.Experimental {
		known = cli.Checked + ", which agentd describes"
	}
	oldest := cmp.Or(cli.Oldest, cli.Checked)
	if oldest != cli.Checked {
		known = "the range that was checked, " + oldest + " to " + cli.Checked
	}
	try := "if its state reads unknown, see agentd explain NAME and "
	if cli.Offline != nil {
		try = "run agentd selftest " + cli.Kind + " to see whether it works; if not, "
	}
	switch {
	case cliversion.Compare(found, oldest) < 0:
		return Check{cli.Kind, Warning, says + " is older than " + known, try + "update " + cli.Name}
	case cliversion.Compare(found, cli.Checked) > 0:
		return Check{cli.Kind, Warning, says + " is newer than " + known, try + "update agentd"}
	case cli.Experimental:
		return Check{cli.Kind, OK, says, ""}
	case oldest != cli.Checked:
		return Check{cli.Kind, OK, says + ", in " + known, ""}
	}
	return Check{cli.Kind, OK, says + ", the version that was checked", ""}
}
