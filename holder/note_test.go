package holder

import (
	"testing"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

func TestAPageForANoteGoesOnWithTheQuestionThatAnAnswerHasLeft(t *testing.T) {
	refusal := rpc.Option{Label: "No", Selected: true, Note: true}
	var approval, page aca.Reading
	approval.Question = &rpc.Question{Kind: rpc.QuestionApproval, Text: "Run it?", Options: []rpc.Option{{Label: "Yes"}, refusal}}
	page.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: "Why not?", Options: []rpc.Option{refusal}}
	page.Dialog = aca.Dialog{NotePage: true, Focus: "field"}
	for byPerson, want := range map[bool]string{false: "1 Run it?", true: "2 Why not?"} {
		var q questions
		now := time.Now()
		q.observe(&approval, 0, now)
		if byPerson {
			q.spend(nil, now)
		}
		q.observe(&page, 0, now)
		// The page may be read once more after its own Enter.
		q.spend(nil, now)
		q.observe(&page, 0, now)
		if got := q.open().ID + " " + q.open().Text; got != want {
			t.Errorf("opened by a person: %v; got %q, want %q", byPerson, got, want)
		}
	}
}
