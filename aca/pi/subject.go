package pi

import (
	"agentd/aca"
	"agentd/rpc"
)

// subject has only an extension's words to go by, since Pi asks nothing by itself.
func subject(q *rpc.Question) aca.Subject {
	if editWords().MatchString(q.Text) {
		return aca.Subject{Files: q.Text + "\n" + q.Detail, Unsure: true}
	}
	return aca.Subject{}
}
