// Package argv reads and filters the arguments of an AI CLI.
package argv

import (
	"slices"
	"strings"
)

// Arg is a flag with its value, or a word that is no flag.
type Arg struct {
	// Flag is empty for a word, which is then in Value.
	Flag, Value string
	words       []string
}

// List is a CLI's arguments, in order.
type List []Arg

// Parse groups the arguments. A flag takes the next word as its value unless it is one of
// the switches, so that a flag from a newer release keeps its value.
func Parse(args []string, switches ...string) List {
	var list List
	for i := 0; i < len(args); i++ {
		arg := Arg{Value: args[i], words: args[i : i+1]}
		switch {
		case args[i] == "--":
			return append(list, Arg{words: args[i:]})
		case isFlag(args[i]):
			var joined bool
			arg.Flag, arg.Value, joined = strings.Cut(args[i], "=")
			if !joined && !slices.Contains(switches, arg.Flag) && i+1 < len(args) && !isFlag(args[i+1]) {
				arg.Value, arg.words = args[i+1], args[i:i+2]
				i++
			}
		}
		list = append(list, arg)
	}
	return list
}

// isFlag tells a flag from a value such as "- be brief".
func isFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(name) > 1 && name[0] == '-' && !strings.ContainsAny(name, " \n")
}

// Find returns the last value of any of the flags.
func (l List) Find(flags ...string) (value string, found bool) {
	for _, arg := range l {
		if slices.Contains(flags, arg.Flag) {
			value, found = arg.Value, true
		}
	}
	return value, found
}

// Has reports whether any of the flags is given.
func (l List) Has(flags ...string) bool {
	_, found := l.Find(flags...)
	return found
}

// Word stands for the arguments that are no flags, in Find, Has and Without.
const Word = ""

// Without returns the arguments less those flags and their values.
func (l List) Without(flags ...string) []string {
	var args []string
	for _, arg := range l {
		if !slices.Contains(flags, arg.Flag) {
			args = append(args, arg.words...)
		}
	}
	return args
}
