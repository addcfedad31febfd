// Package kilo describes Kilo. It descends from OpenCode 1, so this folder holds only what differs.
package kilo

import (
	"agentd/aca"
	"agentd/aca/opencode"
)

func brand() opencode.Brand {
	return opencode.Brand{
		Kind: "kilo", Name: "Kilo", Hidden: []string{".kilocode", ".kilo"},
		Switches:    []string{cloudFork},
		Subcommands: []string{"console", "cloud", "roll-call", "profile", "remote", "daemon", "config", "worktree", "help"},
	}
}

// New returns the description of Kilo.
func New() *aca.CLI {
	cli := brand().CLI()
	cli.Programs = []string{"kilo", "kilocode", ".kilo"}
	cli.Packages = []string{"/@kilocode/cli/", "/@kilocode/cli-"}
	cli.Checked, cli.Oldest = "7.7.7", "7.7.2"
	cli.HasLauncher = true
	cli.ParentEnv = append(cli.ParentEnv, "KILO_RUN_ID", "KILO_PROCESS_ROLE")
	inherited := parent(*cli)
	cli.Read, cli.Launch, cli.Offline = inherited.read, inherited.launch, inherited.offline
	cli.Input.Compose, cli.Input.Answer, cli.Input.Rebind = inherited.compose, inherited.answer, inherited.rebind
	return cli
}

// parent is Kilo as far as it is OpenCode. Its methods add the rest.
type parent aca.CLI
