package gemini

import (
	"testing"

	"agentd/aca/internal/sketch"
	"agentd/rpc"
)

func TestAnOddCountCostsOnlyTheCount(t *testing.T) {
	for tokens, want := range map[string]int{
		`{"total":12.0}`: 12, `{"total":"12"}`: 12, `{"total":1.2e1,"input":[]}`: 12,
		`{"total":"NaN"}`: 0, `{"total":-1}`: 0, `{"total":1e30}`: 0, `{"total":{}}`: 0, `"many"`: 0, `null`: 0,
	} {
		session := sketch.Fold(t, newReader("session.jsonl"),
			`{"id":"1","timestamp":"2026-01-01T00:00:00Z","type":"user","content":"hello"}`,
			`{"id":"2","timestamp":"2026-01-01T00:00:01Z","type":"gemini","content":"hi","tokens":`+tokens+`}`)
		if reply := session.Latest().Reply; reply != "hi" || session.Context.Used != want {
			t.Errorf("with %s, the reply is %q and the count %d", tokens, reply, session.Context.Used)
		}
	}
}

// After a cancelled turn, some versions write all earlier messages again under new ids.
func TestARewrittenHistoryHasNoNewTurns(t *testing.T) {
	message := func(id, at, kind, text string) string {
		return `{"id":"` + id + `","timestamp":"2026-01-01T00:00:` + at + `Z","type":"` + kind + `","content":"` + text + `"}`
	}
	lines := []string{
		message("1", "00", "user", "hello"), message("2", "01", "gemini", "hi"),
		message("3", "02", "user", "in vain"), message("4", "03", "info", "Request cancelled."),
		message("5", "03.01", "user", "<session_context>"), message("6", "03.02", "user", "hello"), message("7", "03.02", "gemini", "hi"),
		`{"$set":{"messages":[]}}`,
	}
	if session := sketch.Fold(t, newReader("session.jsonl"), lines...); session.Latest().State != rpc.TurnInterrupted {
		t.Errorf("the latest turn is %+v", session.Latest())
	}
	session := sketch.Fold(t, newReader("session.jsonl"), append(lines, message("8", "03.5", "user", "next"))...)
	if session.Latest().State != rpc.TurnRunning {
		t.Errorf("a prompt just after the rewriting is lost: %+v", session.Latest())
	}
}
