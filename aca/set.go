package aca

import (
	"path/filepath"
	"slices"
	"strings"
)

// Generic is the kind of a program that no other CLI claims.
const Generic = "generic"

// Set is the CLIs that agentd knows.
type Set []*CLI

// Has reports whether there is a CLI of that kind.
func (s Set) Has(kind string) bool { return s.ByKind(kind) != nil }

// ByKind returns the CLI of that kind, or nil.
func (s Set) ByKind(kind string) *CLI {
	for _, cli := range s {
		if cli.Kind == kind {
			return cli
		}
	}
	return nil
}

// Kinds names the CLIs in a list for people, and marks the experimental ones.
func (s Set) Kinds() string {
	names := make([]string, len(s))
	for i, cli := range s {
		if names[i] = cli.Kind; cli.Experimental {
			names[i] += " (experimental)"
		}
	}
	return strings.Join(names, ", ")
}

// ByCommand returns the CLI that a process with these arguments is, or nil. A script
// counts when an interpreter runs it; a wrapper such as npx does not, but its child will.
func (s Set) ByCommand(argv []string) *CLI {
	if len(argv) == 0 {
		return nil
	}
	// Node programs may overwrite their arguments with one title.
	program, _, _ := strings.Cut(filepath.Base(argv[0]), " ")
	path := argv[0]
	if slices.Contains(interpreters, program) {
		script := slices.IndexFunc(argv[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		if script < 0 || slices.Contains(argv[1:1+script], "-c") {
			return nil
		}
		path = argv[1+script]
		program = filepath.Base(path)
	}
	for _, cli := range s {
		inPackage := func(part string) bool { return strings.Contains(path, part) }
		if slices.Contains(cli.Programs, program) || slices.ContainsFunc(cli.Packages, inPackage) {
			return cli
		}
	}
	return nil
}

var interpreters = []string{"node", "nodejs", "bun", "deno", "python", "python3", "sh", "bash"}
