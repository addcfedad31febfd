package rows

import (
	"testing"

	"agentd/rpc"
)

func TestOnlyKnownWordsGrant(t *testing.T) {
	table := Grants{{Label: "Yes", Grant: rpc.GrantOnce}, {Label: "Yes, don't ask * here", Grant: rpc.GrantAlways}}
	for _, c := range []struct {
		kind  rpc.QuestionKind
		label string
		want  rpc.Grant
	}{
		{rpc.QuestionApproval, "Yes", rpc.GrantOnce},
		{rpc.QuestionApproval, "Yes, don’t a sk for ls here", rpc.GrantAlways},
		{rpc.QuestionApproval, "Yes, to everything", ""},
		{rpc.QuestionApproval, "Yes, don't ask", ""},
		{rpc.QuestionApproval, "", ""},
		{rpc.QuestionChoice, "Yes", ""},
	} {
		question := rpc.Question{Kind: c.kind, Options: []rpc.Option{{Label: c.label, Takes: rpc.TakesChoice}}}
		if table.Mark(&question); question.Options[0].Grants != c.want {
			t.Errorf("%s %q grants %q, want %q", c.kind, c.label, question.Options[0].Grants, c.want)
		}
	}
}
