package codex

import (
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

func subject(q *rpc.Question) aca.Subject {
	switch title, _, _ := strings.Cut(q.Text, "\n"); title {
	case titleEdits:
		return aca.Subject{Files: q.Detail}
	case titleCommand:
		return aca.Subject{Command: q.Detail}
	}
	return aca.Subject{}
}
