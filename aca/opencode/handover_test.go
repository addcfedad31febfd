package opencode

import (
	"strings"
	"testing"

	"agentd/aca/internal/acatest"
)

func TestASuggestionEndsItsTurn(t *testing.T) {
	a, b := user(text("a")), user(text("b"))
	suggest := func(state string) string {
		return `{"type":"tool","tool":"suggest","callID":"s","state":{` + state + `}}`
	}
	open := suggest(`"status":"running"`)
	dismissed := done(`,"finish":"tool-calls"`, suggest(`"status":"completed","metadata":{"dismissed":true}`))
	accepted := done(`,"finish":"tool-calls"`, suggest(`"status":"completed","metadata":{"dismissed":false}`))
	for _, c := range []struct {
		want     string
		messages [][]string
	}{
		{"completed a > ok", [][]string{a, {streaming[0], text("ok"), open}}},
		{"completed a >|running b >", [][]string{a, {streaming[0], open}, b}},
		{"completed a >|completed b > ok", [][]string{a, dismissed, b, stop}},
		{"running a >", [][]string{a, accepted}},
		{"running a >", [][]string{a, {streaming[0], text(""), open}}},
		{"running a >", [][]string{a, {streaming[0], tool(`"status":"running"`), open}}},
	} {
		if got := strings.Join(acatest.Turns(only(t, store(t, c.messages...))), "|"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAPlanWaitsUntilItsQuestionIsAnswered(t *testing.T) {
	planned := done(`,"finish":"tool-calls"`, `{"type":"tool","tool":"plan_exit","callID":"p","state":{"status":"completed","metadata":{"plan":"a.md"}}}`)
	if calls := only(t, store(t, user(text("a")), planned)).Calls; len(calls) != 1 || calls[0].Plan != "a.md" || !calls[0].Asks {
		t.Errorf("got %+v", calls)
	}
	if calls := only(t, store(t, user(text("a")), planned, synthetic, streaming)).Calls; len(calls) != 0 {
		t.Errorf("after the answer: %+v", calls)
	}
}
