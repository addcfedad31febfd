package gemini

import (
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

func subject(q *rpc.Question) aca.Subject {
	switch {
	case q.Text == editQuestion:
		path, listing, _ := strings.Cut(q.Detail, "\n")
		return aca.Subject{Files: path, Listing: elision().ReplaceAllString(listing, "")}
	case strings.Contains(q.Text, shellQuestion) && !strings.Contains(q.Text, mcpTool):
		return aca.Subject{Command: elision().ReplaceAllString(q.Detail, "")}
	}
	return aca.Subject{}
}
