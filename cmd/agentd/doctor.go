package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"agentd/aca/all"
	"agentd/internal/display"
	"agentd/internal/doctor"
	"agentd/internal/home"
	"agentd/rpc"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "doctor",
		Short: "Check the daemon, the config, the CLIs and their transcripts",
		Long:  "Checks agentd's surroundings and gives a remedy for each problem.\nIt starts no daemon and changes nothing. It exits 1 for a problem, but not for a warning.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := home.Find()
			if err != nil {
				return err
			}
			report := doctor.Examine(cmd.Context(), paths, rpc.EnvFrom(os.Environ()), all.CLIs)
			if !asJSON {
				printReport(report)
			} else if err := json.NewEncoder(os.Stdout).Encode(report); err != nil {
				return err
			}
			if report.Problems > 0 {
				return fmt.Errorf("found %s", display.Count(report.Problems, "problem"))
			}
			return nil
		},
	})
}

func printReport(report doctor.Report) {
	style := display.StyleOf(os.Stdout)
	colors := map[doctor.Status]display.Color{doctor.OK: display.Green, doctor.Absent: display.Faint, doctor.Warning: display.Yellow, doctor.Problem: display.Red}
	width := 0
	for _, check := range report.Checks {
		width = max(width, len(check.Subject))
	}
	for _, check := range report.Checks {
		status := style.Paint(colors[check.Status], fmt.Sprintf("%-7s", check.Status))
		fmt.Printf("%s  %-*s  %s\n", status, width, check.Subject, display.Line(check.Says))
		if check.Remedy != "" {
			fmt.Printf("%7s  %*s  → %s\n", "", width, "", display.Line(check.Remedy))
		}
	}
}
