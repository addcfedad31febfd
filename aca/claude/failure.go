package claude

import (
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// refusal is what the entry of an API error says of a plan's limit.
type refusal struct {
	Status   string  `json:"status"`
	ResetsAt float64 `json:"resetsAt"`
}

// failure makes the event for an API error. Its code rate_limit is also that of a passing 429, so the words decide there.
func failure(e *entry) aca.Event {
	event := aca.Event{Kind: aca.EventFailure, Text: e.Message.Content.text(), At: e.time()}
	switch {
	case e.Error == "rate_limit" && e.Quota.Status == "rejected":
		event.Cause, event.ResetsAt = rpc.FailureLimit, aca.UnixTime(e.Quota.ResetsAt)
	case e.Error == "billing_error":
		event.Cause = rpc.FailureLimit
	case e.Error == "authentication_failed":
		event.Cause = rpc.FailureAuth
	}
	return event
}

// window is one of a plan's limits, as a status line is told of it.
type window struct {
	Used     float64 `json:"used_percentage"`
	ResetsAt float64 `json:"resets_at"`
}

func (w *window) limit(length time.Duration) rpc.Limit {
	if w == nil {
		return rpc.Limit{}
	}
	return aca.LimitOf(int(length.Minutes()), w.Used, w.ResetsAt)
}

// goesOn looks under the box for the notice that Claude Code waits for its limit's reset.
func goesOn(footer []screen.Row) bool {
	warning := slices.IndexFunc(footer, func(row screen.Row) bool { return strings.Contains(row.Text, limitNotice) })
	return warning >= 0 && slices.ContainsFunc(footer[warning:], func(row screen.Row) bool {
		return slices.ContainsFunc(continuing, func(words string) bool { return strings.Contains(strings.ToLower(row.Text), words) })
	})
}
