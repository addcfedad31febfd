package gemini

import (
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

func subject(q *rpc.Question) aca.Subject {
	switch {
	case q.Text == "Apply this change?":
		path, listing, _ := strings.Cut(q.Detail, "\n")
		return aca.Subject{Files: path, Listing: elision().ReplaceAllString(listing, "")}
	case strings.Contains(q.Text, "Allow execution of") && !strings.Contains(q.Text, "MCP"):
		return aca.Subject{Command: elision().ReplaceAllString(q.Detail, "")}
	}
	return aca.Subject{}
}
