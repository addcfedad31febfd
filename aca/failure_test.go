package aca

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"agentd/rpc"
)

func TestFailuresAreSortedByTheirWords(t *testing.T) {
	for kind, texts := range map[rpc.FailureKind][]string{
		rpc.FailureLimit: {
			"You've hit your 5-hour limit · resets 2:19am (UTC)", "You’ve hit your usage limit.", "Credit balance is too low",
			"API Error: Request rejected (429) · This request would exceed your account's rate limit. Please try again later.",
			`429: {"code":"insufficient_quota"}`, "Usage limit reached for all Pro models.", "You have exhausted your daily quota on this model.",
		},
		rpc.FailureOverloaded: {
			"API Error: Repeated 529 Overloaded errors.", "Selected model is at capacity.", "exceeded retry limit, last status: 429 Too Many Requests",
			"Rate limit reached for the model on tokens per min (TPM)", "You exceeded your current quota.\nPlease retry in 2s.",
			"Server is temporarily limiting requests (not your usage limit)",
		},
		rpc.FailureAuth:    {"Invalid API key · Fix external API key", "unexpected status 401", "Not logged in · Please run /login"},
		rpc.FailureContext: {"Prompt is too long", "The input token count (1204716) exceeds the maximum", `400: {"code":"context_length_exceeded"}`},
		rpc.FailureOther:   {"", "scripted failure", "no answer from 127.0.0.1:4291, request 401f", "write: disk quota exceeded"},
	} {
		for _, text := range texts {
			if got := Diagnose(text, time.Now()); got.Kind != kind || got.Text != text {
				t.Errorf("%q gives %+v, want %s", text, got, kind)
			}
		}
	}
}

func TestAResetIsReadInTheZoneOfItsWords(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Skip(err)
	}
	// The clocks go back an hour in the night that follows.
	at := time.Date(2026, 10, 24, 22, 30, 40, 0, berlin)
	for words, want := range map[string]string{
		"resets 11pm":                               "2026-10-24T21:00:00Z",
		"resets 4am":                                "2026-10-25T03:00:00Z",
		"resets 12am (UTC)":                         "2026-10-25T00:00:00Z",
		"resets 11:30am\n  (Asia/Colombo)":          "2026-10-25T06:00:00Z",
		"try again at 10:30 PM.":                    "2026-10-24T20:30:00Z",
		"Access resets at 3:24\u202fAM CET.":        "2026-10-25T02:24:00Z",
		"resets Oct 29, 9am (America/Chicago)":      "2026-10-29T14:00:00Z",
		"try again at Nov 1st, 2026 3:24 AM.":       "2026-11-01T02:24:00Z",
		"will reset at 2026-10-25 08:15:07":         "2026-10-25T07:15:07Z",
		"Your quota will reset after 1h2m3s.":       "2026-10-24T21:32:43Z",
		"It will reset in 2 days 1 hour. To":        "2026-10-26T21:30:40Z",
		"Try again in ~7 min.":                      "2026-10-24T20:37:40Z",
		"resets October 29 at 9am":                  "2026-10-29T08:00:00Z",
		"resets at 23:00 UTC.":                      "2026-10-24T23:00:00Z",
		"resets at 3:24 AM GMT+5:30.":               "2026-10-24T21:54:00Z",
		"resets 9am (UTC-7)":                        "2026-10-25T16:00:00Z",
		"will reset at 2026-10-25 08:15:07 UTC":     "2026-10-25T08:15:07Z",
		"resets at 2026-10-25T08:15:07.25Z":         "2026-10-25T08:15:08Z",
		"resets at 2026-10-25 08:15:07 +0800":       "2026-10-25T00:15:07Z",
		"regain access on 2026-11-01 at 00:00 UTC.": "2026-11-01T00:00:00Z",
		"resets at 2026-02-30 08:15":                "",
		"try again later":                           "",
		"resets 5":                                  "",
		"resets 25:00":                              "",
		"resets 3pm (No/Where)":                     "",
		"resets in 999999999999999999999 days":      "",
	} {
		got := ""
		if reset := Diagnose("usage limit: "+words, at).ResetsAt; !reset.IsZero() {
			got = reset.Format(time.RFC3339)
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", words, got, want)
		}
	}
}

func TestAResetInTheRepeatedHourIsTheNextToCome(t *testing.T) {
	for zone, first := range map[string]string{"America/New_York": "2026-11-01T05:30:00Z", "Europe/London": "2026-10-25T00:30:00Z"} {
		reset, _ := time.Parse(time.RFC3339, first)
		for _, want := range []time.Time{reset, reset.Add(time.Hour)} {
			if got := Diagnose("usage limit, resets 1:30am ("+zone+")", want.Add(-20*time.Minute)).ResetsAt; !got.Equal(want) {
				t.Errorf("in %s, the reset is at %v, want %v", zone, got, want)
			}
		}
	}
}

func TestAFailureThatQuotesAWholePageIsCut(t *testing.T) {
	var s Session
	s.Fail("Bad gateway: "+strings.Repeat("語", 100_000), time.Now())
	turn := s.Latest()
	if text := turn.Why().Text; len(text) > failureBytes || !strings.HasPrefix(text, "Bad gateway: 語") || !utf8.ValidString(text) {
		t.Errorf("the text has %d bytes", len(text))
	}
}

func FuzzDiagnose(f *testing.F) {
	f.Add("usage limit, resets Jan 5, 3:30pm (Europe/Rome)")
	f.Add("quota will reset after 1h2m3.5s")
	f.Add("usage limit, regain access on 2027-01-01 at 00:00 UTC")
	f.Add("usage limit, resets at 3:24 AM GMT+5:30")
	at := time.Date(2026, 12, 30, 1, 2, 3, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		got := Diagnose(text, at)
		if _, err := json.Marshal(got); err != nil || (!got.ResetsAt.IsZero() && (!got.IsLimit() || got.ResetsAt.Sub(at).Abs() > longestLimit+time.Second)) {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}
