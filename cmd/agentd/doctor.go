package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"agentd/aca/all"
	"agentd/internal/client/display"
	"agentd/internal/doctor"
	"agentd/internal/system/home"
	"agentd/rpc"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the daemon, the config, the CLIs and their transcripts",
		Long:  "Checks agentd's surroundings and gives a remedy for each problem.\nIt starts no daemon. It exits 1 for a problem, but not for a warning.",
		Args:  argsOfUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := home.Find()
			if err != nil {
				return err
			}
			report := doctor.Examine(cmd.Context(), paths, rpc.EnvFrom(os.Environ()), all.CLIs)
			if err := show(cmd, report, func(style display.Style) string { return renderReport(style, report) }); err != nil {
				return err
			}
			if report.Problems > 0 {
				return fmt.Errorf("found %s", display.Count(report.Problems, "problem"))
			}
			return nil
		},
	}
}

func renderReport(style display.Style, report doctor.Report) string {
	var out strings.Builder
	colors := map[doctor.Status]display.Color{doctor.OK: display.Green, doctor.Absent: display.Faint, doctor.Warning: display.Yellow, doctor.Problem: display.Red}
	width := 0
	for _, check := range report.Checks {
		width = max(width, len(check.Subject))
	}
	for _, check := range report.Checks {
		status := style.Paint(colors[check.Status], fmt.Sprintf("%-7s", check.Status))
		fmt.Fprintf(&out, "%s  %-*s  %s\n", status, width, check.Subject, display.Line(check.Says))
		if check.Remedy != "" {
			fmt.Fprintf(&out, "%7s  %*s  → %s\n", "", width, "", display.Line(check.Remedy))
		}
	}
	return out.String()
}
