package codex

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// shownArguments is the most that such an approval shows.
const shownArguments = 3

// readServerCall reads the approval of a call to an MCP server. Under a faint counter it has
// the question, a blank row and the arguments. It reports false for any other dialog.
func readServerCall(l list, r *aca.Reading) bool {
	counter := rows.Above(l.above, len(l.above)-1, func(row screen.Row) bool {
		return row.Text == "  "+headOnlyField && isQuiet(firstCell(row))
	})
	body := l.above[counter+1:]
	gap := slices.IndexFunc(body, isBlank)
	if counter < 0 || gap < 0 || slices.ContainsFunc(body, startsAtEdge) {
		return false
	}
	q := &rpc.Question{Kind: rpc.QuestionApproval, Text: unwrap(body[:gap]), Detail: unwrap(body[gap:]), Options: l.options(true)}
	if !strings.HasPrefix(q.Text, titleServerCall) || !strings.Contains(q.Text, saysServerCall) {
		return false
	}
	// Codex shortens each argument, and may leave some out with no sign of it.
	q.Cut = strings.Contains(q.Detail, "...") || strings.Count(q.Detail, "\n")+1 >= shownArguments
	cancel := slices.IndexFunc(q.Options, func(option rpc.Option) bool { return option.Label == labelCancel })
	if cancel >= 0 {
		q.Options[cancel].Refuses = true
	}
	r.Question, r.Dialog = q, aca.Dialog{Style: styleEnter, More: cancel < 0}
	return true
}
