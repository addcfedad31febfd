package model

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestAUsedUpPlanRefusesAllUntilItsReset(t *testing.T) {
	inEachDialect(t, func(t *testing.T, s *Server, c client, expect func(string, ...object) string) {
		first := c.prompt("first [[limit 2h]]")
		for _, history := range [][]object{{first}, {first}, {first, c.prompt("second")}} {
			if status, text := post(t, s, c.path, c.request(history)); status != http.StatusTooManyRequests {
				t.Errorf("got %d %s", status, text)
			}
		}
		cli := s.Prompts()[0].CLI
		if wait := time.Until(s.ResetsAt(cli)); wait < 119*time.Minute || wait > 121*time.Minute {
			t.Errorf("the reset is in %v", wait)
		}
		s.Reset(cli)
		expect("Reply to: first", first, c.said(""), first)
		if p := s.Prompts(); len(p) != 3 || p[0].Refused != 2 || p[1].Refused != 1 || p[2].Refused != 0 || p[2].Done.IsZero() {
			t.Errorf("the log is %+v", p)
		}
	})
}

func TestEachRefusalHasItsOwnAnswer(t *testing.T) {
	inEachDialect(t, func(t *testing.T, _ *Server, c client, expect func(string, ...object) string) {
		seen := map[string]bool{}
		for _, step := range []string{"credit", "throttled", "overloaded", "badkey", "full"} {
			answer := expect(`"error"`, c.prompt("[["+step+"]]"))
			if seen[answer] || strings.Contains(answer, "unknown step") {
				t.Errorf("%s gives %s", step, answer)
			}
			seen[answer] = true
		}
		passing := c.prompt("soon [[throttled 1]]")
		expect(`"error"`, passing)
		expect("Reply to: soon", passing)
	})
}
