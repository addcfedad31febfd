package main

import (
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/practice"
)

func practiceCommand() *cobra.Command {
	var options practice.Options
	cmd := &cobra.Command{
		Use:     "practice",
		Short:   "Run a practice agent: a script, with no AI",
		Long:    "Run a practice agent: a script, with no AI. It replies to any prompt, and these do more:\n\n" + practice.Prompts,
		Example: "  agentd run --kind practice -- agentd practice",
		Hidden:  true,
		Args:    argsOfUse,
		RunE:    func(*cobra.Command, []string) error { return practice.Run(options) },
	}
	cmd.Flags().StringVar(&options.Session, "session", "", "the `UUID` of the conversation to start or go on with")
	cmd.Flags().DurationVar(&options.Think, "think", 300*time.Millisecond, "how long an ordinary turn takes")
	return cmd
}
