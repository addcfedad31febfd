package codex

import (
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

func subject(q *rpc.Question) aca.Subject {
	switch title, _, _ := strings.Cut(q.Text, "\n"); title {
	case titleEdits:
		// Older versions shorten the home folder.
		return aca.Subject{Files: strings.ReplaceAll("\n"+q.Detail, "\n~/", "\n"+ellipsis+"/")[1:]}
	case titleCommand:
		return aca.Subject{Command: q.Detail}
	}
	return aca.Subject{}
}
