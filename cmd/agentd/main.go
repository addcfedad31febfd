// Command agentd is a language server for AI coding agents.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// root is the agentd command. Each subcommand's file adds itself.
var root = &cobra.Command{Use: "agentd", SilenceUsage: true, SilenceErrors: true}

func main() {
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "agentd:", err)
		os.Exit(1)
	}
}
