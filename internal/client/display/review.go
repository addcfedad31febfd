package display

import (
	"fmt"
	"strings"

	"agentd/rpc"
)

// commentedLines is how much of a comment's code is listed.
const commentedLines = 8

// Comments returns each comment's place, the start of its code, and its text.
func (s Style) Comments(comments []rpc.Comment) string {
	var b strings.Builder
	for i, c := range comments {
		if i > 0 {
			b.WriteString("\n")
		}
		b.WriteString(s.Paint(Faint, fmt.Sprintf("#%d ", c.ID)) + s.Paint(Bold, Text(c.Place())))
		switch {
		case c.Old:
			b.WriteString(s.Paint(Yellow, " (old side)"))
		case c.Outdated:
			b.WriteString(s.Paint(Yellow, " (outdated)"))
		}
		code := strings.Split(Text(c.Code), "\n")
		if len(code) > commentedLines {
			code = append(code[:commentedLines-1], "… "+Count(len(code)-commentedLines+1, "more line"))
		}
		for _, line := range code {
			if line = "  | " + strings.ReplaceAll(line, "\t", "    "); s.Width > 0 {
				line = Fit(line, s.Width)
			}
			b.WriteString("\n" + s.Paint(Faint, line))
		}
		b.WriteString("\n  " + strings.ReplaceAll(Text(strings.TrimSpace(c.Text)), "\n", "\n  ") + "\n")
	}
	return b.String()
}
