package gemini

import (
	"testing"

	"agentd/internal/sketch"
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
