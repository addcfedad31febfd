package rows

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"agentd/aca"
	"agentd/rpc"
)

// Numbered is the first row of an option such as "> 2. No".
type Numbered struct {
	Number   int
	Label    string
	Selected bool
	// Column is where the label starts.
	Column int
}

// ParseNumbered reads an option's row. Any rune of marks, before the number, selects it.
func ParseNumbered(text, marks string) (option Numbered, ok bool) {
	rest := strings.TrimLeft(text, " ")
	if mark, size := utf8.DecodeRuneInString(rest); size > 0 && strings.ContainsRune(marks, mark) {
		option.Selected, rest = true, strings.TrimLeft(rest[size:], " ")
	}
	digits, label, dotted := strings.Cut(rest, ".")
	number, err := strconv.ParseUint(digits, 10, 8)
	if !dotted || err != nil || number == 0 || label != "" && label[0] != ' ' {
		return Numbered{}, false
	}
	option.Number, option.Label = int(number), strings.TrimLeft(label, " ")
	option.Column = utf8.RuneCountInString(text[:len(text)-len(option.Label)])
	return option, true
}

// Selected returns the index of the option under the cursor, or -1.
func Selected(options []rpc.Option) int {
	return slices.IndexFunc(options, func(option rpc.Option) bool { return option.Selected })
}

// Towards returns the arrow that moves the selection one step towards the option with
// index want. It returns false once that option is selected.
func Towards(options []rpc.Option, want int) (step aca.Step, moves bool) {
	switch at := Selected(options); {
	case at < want:
		return aca.Step{Key: aca.Down}, true
	case at > want:
		return aca.Step{Key: aca.Up}, true
	}
	return aca.Step{}, false
}
