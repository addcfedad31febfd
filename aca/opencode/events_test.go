package opencode

import (
	"database/sql"
	"fmt"
	"slices"
	"testing"

	"agentd/aca"
)

func TestEventsHaveEveryStepAndWhatWasUndone(t *testing.T) {
	const failedV2 = `{"type":"tool","id":"d","name":"read","state":{"status":"error","error":{"message":"gone"}}}`
	const ranV2 = `{"type":"tool","id":"c","name":"bash","state":{"status":"completed","content":[{"type":"text","text":"out"}]}}`
	const failed = `{"type":"tool","callID":"d","tool":"read","state":{"status":"error","error":"gone"}}`
	const ran = `{"type":"tool","callID":"c","tool":"bash","state":{"status":"completed","output":"out"}}`
	const more = `,"finish":"tool-calls"`
	one := store(t, user(text("a")), done(more, text("first"), ran), done(more, failed), done(`,"finish":"stop"`, text("ok")), user(text("b")))
	exec(t, one, `ALTER TABLE session ADD revert; UPDATE session SET revert = '{"messageID":"msg_4"}'`)
	two := storeV2(t, promptV2("a"), stepV2(more, text("first")+","+ranV2), stepV2(more, failedV2), stopV2, promptV2("b"))
	exec(t, two, `UPDATE session_v2 SET revert = '{"messageID":"msg_4"}'`)

	for _, db := range []*sql.DB{one, two} {
		var got []string
		session := aca.Session{ID: "ses_1"}
		session.Listen(&aca.Listener{Results: true, Hear: func(e aca.Event) {
			switch e.Kind {
			case aca.EventPrompt, aca.EventText, aca.EventCall:
				got = append(got, e.Text+e.Call.Name)
			case aca.EventResult:
				got = append(got, fmt.Sprint(e.Text, " ", e.Failed))
			case aca.EventRewind:
				got = append(got, fmt.Sprint("back to ", e.Branch[len(e.Branch)-1].Prompts))
			}
		}})
		want := []string{"a", "first", "bash", "out false", "read", "gone true", "ok", "b", "back to [a]"}
		if err := queryEvents(db, &session); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}
