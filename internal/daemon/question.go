package daemon

import (
	"cmp"
	"fmt"
	"slices"

	"agentd/aca"
	"agentd/internal/conversation"
	"agentd/rpc"
)

// questionCache remembers what an open question's tool call adds to it, since working that out reads files.
type questionCache struct {
	tied conversation.Tied
	// of names the question and the pending calls that tied was made from.
	of string
}

// addTo returns a question with the change or the plan that it would allow, or with the whole of a command that the screen cuts.
func (q *questionCache) addTo(open *rpc.Question, session *aca.Session) *rpc.Question {
	if open == nil || open.Kind != rpc.QuestionApproval && open.Kind != rpc.QuestionPlan {
		*q = questionCache{}
		return open
	}
	question := *open
	// The transcript may catch up after the question was drawn.
	ids := question.ID + " " + session.Cwd + " " + question.Detail
	for _, call := range session.Calls {
		// A call may be written before its arguments are.
		ids += fmt.Sprint(" ", call.ID, len(call.Edits), len(call.Command), call.Plan)
		// A CLI may use one id for call after call.
		for _, edit := range call.Edits {
			ids += " " + edit.Path
		}
	}
	if q.of != ids {
		q.tied, q.of = conversation.Tie(session, &question), ids
	}
	question.Diff, question.Detail = q.tied.Diff, cmp.Or(question.Detail, q.tied.Plan)
	if question.Cut && q.tied.Command != "" {
		unlabelled := slices.ContainsFunc(question.Options, func(o rpc.Option) bool { return o.Label == "" })
		refusable := slices.ContainsFunc(question.Options, func(o rpc.Option) bool { return o.Refuses })
		question.Detail, question.Cut = q.tied.Command, unlabelled || !refusable
	}
	return &question
}
