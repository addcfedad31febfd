package display

import (
	"fmt"
	"strings"

	"agentd/rpc"
)

// Question returns the whole of what the agent called name asks, with numbered options.
func (s Style) Question(name string, q *rpc.Question) string {
	var out strings.Builder
	name = Line(name)
	fmt.Fprintf(&out, "%s asks %s\n", s.Paint(Bold, name), s.Paint(Faint, Line(fmt.Sprintf("(%s, id %s)", q.Kind, q.ID))))
	out.WriteString(indent(s.Paint(Yellow, Text(q.Text)), "  "))
	// The bar keeps a line of the detail from passing for an option.
	out.WriteString(indent(Text(q.Detail), "  │ "))
	for i, option := range q.Options {
		fmt.Fprintf(&out, "  %d. %s\n", i+1, s.option(option))
		out.WriteString(indent(s.Paint(Faint, Line(option.Description)), "     "))
	}
	if q.Cut {
		fmt.Fprintf(&out, "  The screen does not show all of it; see agentd attach %s.\n", name)
	}
	if q.HeldBy != "" {
		fmt.Fprintf(&out, "  It takes no answer yet: %s.\n", Hold(q.HeldBy, name))
	}
	return out.String()
}

func (s Style) option(option rpc.Option) string {
	label := Line(option.Label)
	switch {
	case option.Takes == rpc.TakesTick && option.Ticked:
		return "[x] " + label
	case option.Takes == rpc.TakesTick:
		return "[ ] " + label
	case option.Takes == rpc.TakesText:
		return label + s.Paint(Faint, " (needs a text)")
	case option.Note:
		return label + s.Paint(Faint, " (may have a text)")
	}
	return label
}

func indent(text, prefix string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(prefix + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}
