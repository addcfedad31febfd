// Package opencode describes OpenCode, and what the CLIs that descend from it still have of it.
package opencode

import "agentd/aca"

func original() Brand {
	return Brand{
		Kind: "opencode", Name: "OpenCode", Hidden: []string{".opencode"},
		Switches:    []string{standalone, "--wizard"},
		Subcommands: []string{"web", "update", "api", "mini", "service", "reload", "pair"},
	}
}

// New returns the description of OpenCode.
func New() *aca.CLI {
	cli := original().CLI()
	cli.Programs = []string{"opencode", "opencode.exe", "opencode2"}
	cli.Packages = []string{packageV1, packageV2}
	cli.Checked, cli.Oldest = "2.2.5", "1.17.11"
	cli.Launch = launchStandalone
	cli.Optional = []aca.Optional{{Flag: standalone, Switch: true}}
	cli.Input.Rebind = rebind
	return cli
}
