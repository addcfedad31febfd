package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// arrangeHelp sorts the commands into the groups of --help. One that is not named here comes last.
func arrangeHelp() {
	groups := []struct{ title, names string }{
		{"Run agents:", "start run attach interrupt stop resume handoff rename rm land prune plan mcp"},
		{"See their state:", "list get watch top wait log turns reply peek search usage"},
		{"Talk to them:", "send questions answer insert messages cancel retry continue keys"},
		{"Review their work:", "diff comment review undo redo"},
		{"Look into a problem:", "explain trace doctor selftest record replay"},
		{"Set up:", "demo trust install daemon serve completion version help"},
	}
	cobra.EnableCommandSorting = false
	root.InitDefaultHelpCmd()
	rest := slices.Clone(root.Commands())
	root.RemoveCommand(rest...)
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for name := range strings.FieldsSeq(group.names) {
			if i := slices.IndexFunc(rest, func(cmd *cobra.Command) bool { return cmd.Name() == name }); i >= 0 {
				rest[i].GroupID = group.title
				root.AddCommand(rest[i])
				rest = slices.Delete(rest, i, i+1)
			}
		}
	}
	root.AddCommand(rest...)
}
