package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"agentd/aca"
	"agentd/aca/all"
	"agentd/holder"
	"agentd/internal/config"
)

func holderCommand() *cobra.Command {
	var kind string
	command := &cobra.Command{
		Use:    "holder --aca KIND",
		Short:  "Hold one agent's terminal (started by the daemon)",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return holder.Main(kind, func(profiles json.RawMessage) aca.Set {
				cfg := config.Default()
				// Without its profiles the holder still knows the built-in CLIs.
				_ = json.Unmarshal(profiles, &cfg.Agents)
				return all.CLIs(cfg)
			})
		},
	}
	command.Flags().StringVar(&kind, "aca", aca.Generic, "the agent's kind")
	return command
}
