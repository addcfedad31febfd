package qwen

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/aca/internal/sketch"
	"agentd/rpc"
)

func TestTranscripts(t *testing.T) {
	session := acatest.CheckTranscript(t, New(), "main-40x24", "completed? quote the interf > It looks like th", "interrupted run it >",
		"completed? change it > Reply to: change", "completed? ask me > Reply to: ask me", "error fail >")
	if session.Cwd != "/home/dev/demo" || session.Model != "qwen3-coder-plus" || session.Context != (rpc.Context{Used: 1240, Limit: 1e6}) ||
		session.Latest().Cause != rpc.FailureAuth {
		t.Errorf("the session is %+v", session)
	}
}

func FuzzTranscripts(f *testing.F) { acatest.FuzzTranscripts(f, New()) }

const prompt = `{"type":"user","timestamp":"2026-12-30T01:00:00Z","message":{"parts":[{"text":"<system-reminder>\nx\n</system-reminder>\n\ngo"}]}}`

func telemetry(fields string) string {
	return `{"uuid":"u","type":"system","subtype":"ui_telemetry","timestamp":"2026-12-30T01:00:01Z","systemPayload":{"uiEvent":{` + fields + `}}}`
}

func refusal(status int, words string) string {
	return telemetry(fmt.Sprintf(`"event.name":"qwen-code.api_error","prompt_id":"s########0","status_code":%d,"error_message":%q`, status, words))
}

func TestHowATurnEnds(t *testing.T) {
	const (
		partial = `{"type":"assistant","message":{"parts":[{"text":"hm","thought":true},{"text":"Some"}]}}`
		calls   = `{"type":"assistant","usageMetadata":{},"message":{"parts":[{"functionCall":{"id":"1"}},{"functionCall":{"id":"2"}}]}}`
	)
	result := func(id, status string) string {
		return fmt.Sprintf(`{"type":"tool_result","toolCallResult":{"callId":%q,"status":%q}}`, id, status)
	}
	responded, busy := telemetry(`"event.name":"qwen-code.api_response","prompt_id":"s########0"`), refusal(503, "overloaded")
	for want, lines := range map[string][]string{
		"interrupted go > Some":  {partial},
		"completed? go > Some":   {refusal(400, "over the context window"), responded, partial},
		"interrupted go >":       {calls, result("1", "cancelled"), result("2", "cancelled")},
		"interrupted? go >":      {calls, result("1", "cancelled"), result("2", "success")},
		"running go >":           {telemetry(`"event.name":"qwen-code.api_error","prompt_id":"s#helper#0","status_code":401`)},
		"running go > retrying":  slices.Repeat([]string{busy}, attempts-1),
		"error? go > overloaded": slices.Repeat([]string{busy}, attempts),
		"error? go > context":    {refusal(400, "over the context window")},
		"error go > auth":        {refusal(401, "Incorrect API key"), partial},
	} {
		session := sketch.Fold(t, newReader(""), append([]string{prompt}, lines...)...)
		got := acatest.Turns(session)[0]
		if cause := session.Latest().Cause; cause != "" {
			got += " " + string(cause)
		} else if session.Retrying {
			got += " retrying"
		}
		if got != want || len(session.Turns) != 1 {
			t.Errorf("got %q of %d turns, want %q", got, len(session.Turns), want)
		}
	}
}

func TestAPlansResetIsInTheNextYear(t *testing.T) {
	session := sketch.Fold(t, newReader(""), prompt,
		refusal(429, "429 Your token-plan 1-week quota has been exhausted. The quota will reset at 01-02 09:25:00 UTC."))
	if turn := session.Latest(); turn.Guessed || turn.Cause != rpc.FailureLimit || !turn.ResetsAt.Equal(time.Date(2027, 1, 2, 9, 25, 0, 0, time.UTC)) {
		t.Errorf("the turn is %+v", turn)
	}
}

func TestUsageHasReasoningOnce(t *testing.T) {
	// OpenAI's output includes the 30 tokens of reasoning, and Gemini's does not.
	for _, output := range []int{40, 10} {
		var got aca.Usage
		var session aca.Session
		session.Listen(&aca.Listener{Hear: func(e aca.Event) { got = e.Usage }})
		line := telemetry(fmt.Sprintf(`"event.name":"qwen-code.api_response","model":"m","input_token_count":1200,`+
			`"cached_content_token_count":200,"output_token_count":%d,"thoughts_token_count":30,"total_token_count":1240`, output))
		if err := newReader("")([]byte(line), &session); err != nil || got != (aca.Usage{Request: "u", Model: "m", Input: 1000, CacheRead: 200, Output: 40}) {
			t.Errorf("with an output of %d: %+v, %v", output, got, err)
		}
	}
}
