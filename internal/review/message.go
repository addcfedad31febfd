package review

import (
	"fmt"
	"strings"

	"agentd/rpc"
)

// quotedLines is how much of a comment's code a message has. The agent can read the rest.
const quotedLines = 60

// Message returns comments as one text for the agent, each with its code.
// The agent gets root only if it works in another folder, where the paths would mislead it.
func Message(intro string, comments []rpc.Comment, root string) string {
	var b strings.Builder
	if strings.TrimSpace(intro) != "" {
		b.WriteString(strings.TrimSpace(intro) + "\n\n")
	}
	if len(comments) == 1 {
		b.WriteString("Please address this review comment.")
	} else {
		fmt.Fprintf(&b, "Please address these %d review comments.", len(comments))
	}
	if root != "" {
		fmt.Fprintf(&b, " Paths are from %s.", rpc.PrintablePath(root))
	}
	for i, c := range comments {
		fmt.Fprintf(&b, "\n\n%d. %s", i+1, c.Place())
		switch {
		case c.Old:
			b.WriteString(" (as it was before your change)")
		case c.Outdated:
			b.WriteString(" (these lines have changed since)")
		}
		b.WriteString("\n" + quoted(c.Code) + "\n" + strings.TrimSpace(c.Text))
	}
	return b.String()
}

// quoted puts code in a fence that nothing in it can close, or else indents it.
func quoted(code string) string {
	var more string
	if lines := strings.Split(code, "\n"); len(lines) > quotedLines+1 {
		code, more = strings.Join(lines[:quotedLines], "\n"), fmt.Sprintf("\n(and %d more lines)", len(lines)-quotedLines)
	}
	for _, mark := range [...]string{"```", "~~~"} {
		if !strings.Contains(code, mark) {
			return mark + "\n" + code + "\n" + mark + more
		}
	}
	return "    " + strings.ReplaceAll(code, "\n", "\n    ") + more
}
