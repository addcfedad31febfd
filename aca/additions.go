package aca

import (
	"regexp"
	"slices"
	"strings"

	"agentd/aca/internal/argv"
)

// Optional is a flag that Launch adds and that the CLI can run without. A flag that says which
// conversation to resume, or where, is never optional.
type Optional struct {
	Flag string
	// Switch is true if the flag takes no value.
	Switch bool
	// Names are other words by which the CLI may reject it, such as the key of a setting.
	Names []string
}

// Addition is an Optional as it stands in the arguments of one run.
type Addition struct {
	Words []string `json:"words"`
	// Instead is the user's own use of the flag, where Words took its place.
	Instead []string `json:"instead,omitempty"`
	Names   []string `json:"names,omitempty"`
}

// Additions returns the optional flags that are in the launched arguments and not in the user's.
func (c *CLI) Additions(given, launched []string) (additions []Addition) {
	for _, optional := range c.Optional {
		theirs, ours := optional.usesIn(given), optional.usesIn(launched)
		if words := firstMissing(ours, theirs); words != nil {
			additions = append(additions, Addition{Words: words, Instead: firstMissing(theirs, ours), Names: optional.Names})
		}
	}
	return additions
}

func (o Optional) usesIn(args []string) (uses [][]string) {
	var switches []string
	if o.Switch {
		switches = []string{o.Flag}
	}
	for _, arg := range argv.Parse(args, switches...) {
		if arg.Flag == o.Flag {
			uses = append(uses, argv.List{arg}.Without())
		}
	}
	return uses
}

func firstMissing(uses, from [][]string) []string {
	for _, use := range uses {
		if !slices.ContainsFunc(from, func(other []string) bool { return slices.Equal(use, other) }) {
			return use
		}
	}
	return nil
}

// Rejected returns the index of the addition that a CLI's complaint names first, or -1. The usage
// that follows a complaint may name the others too.
func Rejected(additions []Addition, complaint string) int {
	rejected, first := -1, len(complaint)
	for i, addition := range additions {
		if at := addition.pattern().FindStringIndex(complaint); at != nil && at[0] < first {
			rejected, first = i, at[0]
		}
	}
	return rejected
}

// pattern leaves out a long flag's dashes, as some parsers do.
func (a Addition) pattern() *regexp.Regexp {
	names := []string{regexp.QuoteMeta(strings.TrimPrefix(a.Words[0], "--"))}
	for _, name := range a.Names {
		names = append(names, regexp.QuoteMeta(name))
	}
	return regexp.MustCompile(`(?i)(^|\W)(` + strings.Join(names, "|") + `)\b`)
}

// TakeFrom returns the arguments without the addition.
func (a Addition) TakeFrom(args []string) []string {
	for i := range args {
		if end := i + len(a.Words); end <= len(args) && slices.Equal(args[i:end], a.Words) {
			return slices.Concat(args[:i], a.Instead, args[end:])
		}
	}
	return args
}
