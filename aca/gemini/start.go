package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// resumedMark, in the title, tells the parser that a conversation is yet to be loaded. Until
// it is, the box looks live, and a prompt would go to the model without the conversation.
const resumedMark = "resumed: "

// replyColumn is where the text of a reply starts.
const replyColumn = 2

func markResumed(l aca.Launch) rpc.Env {
	return rpc.Env{"CLI_TITLE": resumedMark + cmp.Or(strings.TrimPrefix(l.Env["CLI_TITLE"], resumedMark), filepath.Base(l.Cwd))}
}

// settle is how long to distrust an empty box at the start, given the rows above it. The very first
// box has only notices above it, and the trust dialog may replace it. Until the banner comes,
// Gemini CLI keeps a prompt in a queue of its own, from which it may send it twice.
func settle(title string, above []screen.Row) time.Duration {
	shows := func(match func(screen.Row) bool) bool { return slices.ContainsFunc(above, match) }
	// Where the banner or its last tip is in sight, so is the first prompt after it.
	greeting := shows(func(row screen.Row) bool {
		return slices.ContainsFunc(greetings, func(words string) bool { return strings.Contains(row.Text, words) })
	})
	history := shows(func(row screen.Row) bool { return strings.ContainsRune(spokenSigns, sign(row)) })
	// A long reply may have pushed its own sign off the screen. Notices are indented further.
	scrolled := shows(func(row screen.Row) bool { return rows.Indent(row.Text) == replyColumn })
	first := !greeting && !history && !scrolled
	switch {
	case strings.Contains(title, "("+resumedMark) && (first || greeting) && !history:
		return 20 * time.Second
	case first:
		return 10 * time.Second
	}
	return 400 * time.Millisecond
}
