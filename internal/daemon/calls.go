package daemon

import (
	"agentd/aca"
	"agentd/internal/transcript"
	"agentd/rpc"
)

// calls keeps what was worked out from an agent's pending tool calls.
type calls struct {
	// announced was read from announcement.
	announced    aca.Call
	announcement string
	// diff belongs to the question and the calls with the ids in diffFor.
	diff    []rpc.FileDiff
	diffFor string
}

// sessionAhead returns the session with the call that the CLI has announced but not yet written.
func (a *agent) sessionAhead() *aca.Session {
	c := &a.session.calls
	if c.announcement != a.report.Call {
		c.announced, c.announcement = aca.Call{}, a.report.Call
		if c.announcement != "" && a.cli.ReadCall != nil {
			c.announced = a.cli.ReadCall(c.announcement)
		}
	}
	return a.session.With(c.announced)
}

// question returns the open question, with the change that it would allow.
func (a *agent) question() *rpc.Question {
	c := &a.session.calls
	if a.report.View.Question == nil || !a.running() {
		c.diff, c.diffFor = nil, ""
		return nil
	}
	question := *a.report.View.Question
	if question.Kind != rpc.QuestionApproval {
		return &question
	}
	// The transcript may catch up after the question was drawn.
	session := a.sessionAhead()
	ids := question.ID + " " + session.Cwd
	for _, call := range session.Calls {
		ids += " " + call.ID
	}
	if c.diffFor != ids {
		c.diff, c.diffFor = transcript.Diff(session, &question), ids
	}
	question.Diff = c.diff
	return &question
}
