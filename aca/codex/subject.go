package codex

import (
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

func subject(q *rpc.Question) aca.Subject {
	switch title, _, _ := strings.Cut(q.Text, "\n"); title {
	case "Would you like to make the following edits?":
		return aca.Subject{Files: q.Detail}
	case "Would you like to run the following command?":
		return aca.Subject{Command: q.Detail}
	}
	return aca.Subject{}
}
