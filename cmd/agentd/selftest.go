package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"agentd/aca"
	"agentd/aca/all"
	"agentd/internal/client/display"
	"agentd/internal/config"
	"agentd/internal/selftest"
	"agentd/rpc"
)

func selftestCommand() *cobra.Command {
	var keep string
	cmd := &cobra.Command{
		Use:   "selftest [KIND...]",
		Short: "Try your installed CLIs under agentd, with no account and no tokens",
		Long: `Runs each installed CLI, or those named, against a scripted model on loopback, in a scratch
home, and prints a line for each check. It reads none of your keys, changes none of your
files and leaves nothing running. It exits 1 unless all passed.`,
		Example: "  agentd selftest\n  agentd selftest codex --keep report",
		RunE:    func(cmd *cobra.Command, kinds []string) error { return runSelftest(cmd, kinds, keep) },
	}
	cmd.Flags().StringVar(&keep, "keep", "", "save recordings that hold nothing private in `DIR`, for a bug report")
	return cmd
}

func runSelftest(cmd *cobra.Command, kinds []string, keep string) error {
	clis, err := testableCLIs(kinds)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err == nil && keep != "" {
		err = os.MkdirAll(keep, 0o700)
	}
	if err != nil {
		return err
	}
	ctx, stop := untilSignal(cmd)
	defer stop()
	// A closed stdout or stderr then fails a write, and the clean-up still runs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	options := selftest.Options{Agentd: self, Env: rpc.EnvFrom(os.Environ()), Keep: keep, RestartWithin: 30 * time.Second}
	reports, errs := make([]selftest.Report, len(clis)), make([]error, len(clis))
	if !asJSON {
		remark(cmd, "Trying each CLI against a scripted model, in a scratch home.")
	}
	var running sync.WaitGroup
	for i, cli := range clis {
		running.Go(func() { reports[i], errs[i] = selftest.Run(ctx, cli, options) })
	}
	if running.Wait(); ctx.Err() != nil {
		return errors.New("the self-test was interrupted")
	}

	shown, failed := []selftest.Report{}, []string{}
	for i, report := range reports {
		if errs[i] != nil {
			name := "set-up"
			if errors.Is(errs[i], selftest.ErrNotInstalled) {
				if name = "installed"; len(kinds) == 0 {
					remark(cmd, "%s is %v", report.Kind, errs[i])
					continue
				}
			}
			report.Checks = append(report.Checks, selftest.Check{Name: name, Why: errs[i].Error()})
		}
		shown = append(shown, report)
		if at := slices.IndexFunc(report.Checks, func(c selftest.Check) bool { return !c.Passed }); at >= 0 {
			failed = append(failed, fmt.Sprintf("%s failed the check %q", report.Kind, report.Checks[at].Name))
		}
	}
	if err := show(cmd, shown, func(style display.Style) string { return renderSelftest(style, shown) }); err != nil {
		return err
	}
	switch {
	case len(shown) == 0:
		return errors.New("no CLI that can be tested is on PATH")
	case keep != "":
		remark(cmd, "The recordings are in %s.", keep)
	case len(failed) > 0:
		remark(cmd, "With --keep DIR, recordings are saved for a bug report.")
	}
	if len(failed) > 0 {
		return errors.New(strings.Join(failed, "; "))
	}
	return nil
}

// testableCLIs returns the named CLIs, or all that run offline. The person's config plays no part.
func testableCLIs(kinds []string) (aca.Set, error) {
	clis := slices.DeleteFunc(all.CLIs(&config.Config{}), func(cli *aca.CLI) bool { return cli.Offline == nil })
	if len(kinds) == 0 {
		return clis, nil
	}
	var named aca.Set
	for _, kind := range kinds {
		cli := clis.ByKind(strings.ToLower(kind))
		if cli == nil {
			var known []string
			for _, cli := range clis {
				known = append(known, cli.Kind)
			}
			return nil, usageError("there is no self-test for %q; the CLIs that run without an account are %s", kind, strings.Join(known, ", "))
		}
		if !slices.Contains(named, cli) {
			named = append(named, cli)
		}
	}
	return named, nil
}

func renderSelftest(style display.Style, reports []selftest.Report) string {
	var out strings.Builder
	for _, report := range reports {
		fmt.Fprintln(&out, style.Paint(display.Bold, strings.TrimSpace(report.Kind+" "+report.Version)))
		for _, check := range report.Checks {
			word, color := "FAILED", display.Red
			switch {
			case check.NotOffered, check.NotRun:
				word, color = "-", display.Faint
			case check.Passed:
				word, color = "ok", display.Green
			case check.Unsafe:
				word = "UNSAFE"
			}
			fmt.Fprintf(&out, "  %s  %-10s  %s\n", style.Paint(color, fmt.Sprintf("%-6s", word)), check.Name, display.Line(check.Why))
		}
	}
	return out.String()
}
