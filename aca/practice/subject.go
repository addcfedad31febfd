package practice

import (
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

func subject(q *rpc.Question) aca.Subject {
	if q.Text != "Make this edit?" {
		return aca.Subject{Command: q.Detail}
	}
	path, _, _ := strings.Cut(q.Detail, "\n")
	return aca.Subject{Files: path}
}
