package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/internal/system/version"
	"agentd/rpc"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version of this binary",
		Long:    "Print the version of this binary. agentd daemon status gives that of the running daemon.",
		Example: "  agentd version --json",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			versions := map[string]any{"version": version.String(), "protocolVersion": rpc.ProtocolVersion}
			return show(cmd, versions, func(display.Style) string {
				return fmt.Sprintf("agentd %s (protocol %d)\n", version.String(), rpc.ProtocolVersion)
			})
		},
	}
}

// addVersionFlag does without cobra's own flag. Its template would make the linker keep every
// exported method, and each holder would pay for that in memory.
func addVersionFlag(root *cobra.Command) {
	asked := root.Flags().BoolP("version", "v", false, "version for agentd")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*asked {
			return cmd.Help()
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "agentd", version.String())
		return err
	}
}
