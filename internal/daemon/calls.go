package daemon

import (
	"fmt"
	"slices"

	"agentd/aca"
	"agentd/internal/transcript"
	"agentd/rpc"
)

// calls keeps what was worked out from an agent's pending tool calls.
type calls struct {
	// announced was read from announcement.
	announced    aca.Call
	announcement string
	// tied was worked out from the question and the calls that tiedFor names.
	tied    transcript.Tied
	tiedFor string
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

// question returns the open question, with what its tool call adds to it.
func (a *agent) question() *rpc.Question {
	c := &a.session.calls
	if a.report.View.Question == nil || !a.running() {
		c.tied, c.tiedFor = transcript.Tied{}, ""
		return nil
	}
	question := *a.report.View.Question
	if question.Kind != rpc.QuestionApproval {
		return &question
	}
	// The transcript may catch up after the question was drawn.
	session := a.sessionAhead()
	ids := question.ID + " " + session.Cwd + " " + question.Detail
	for _, call := range session.Calls {
		// A call may be written before its arguments are.
		ids += fmt.Sprint(" ", call.ID, len(call.Edits), len(call.Command))
	}
	if c.tiedFor != ids {
		c.tied, c.tiedFor = transcript.Tie(session, &question), ids
	}
	question.Diff = c.tied.Diff
	if question.Cut && c.tied.Command != "" {
		unlabelled := slices.ContainsFunc(question.Options, func(o rpc.Option) bool { return o.Label == "" })
		refusable := slices.ContainsFunc(question.Options, func(o rpc.Option) bool { return o.Refuses })
		question.Detail, question.Cut = c.tied.Command, unlabelled || !refusable
	}
	return &question
}
