package codex

import (
	"encoding/json"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// rateLimits is what a token count says of the plan.
type rateLimits struct {
	Primary   *window `json:"primary"`
	Secondary *window `json:"secondary"`
}

type window struct {
	Used     float64 `json:"used_percent"`
	Minutes  int     `json:"window_minutes"`
	ResetsAt float64 `json:"resets_at"`
}

// note keeps the limits that were last told if this count tells of none.
func (r *rateLimits) note(session *aca.Session) {
	var limits []rpc.Limit
	for _, w := range []*window{r.Primary, r.Secondary} {
		if w != nil {
			limits = append(limits, aca.LimitOf(w.Minutes, w.Used, w.ResetsAt))
		}
	}
	if limits != nil {
		session.Limits = limits
	}
}

// turnError is why a turn failed. Its Info is a word, or an object for an error with an HTTP status.
type turnError struct {
	Message string          `json:"message"`
	Info    json.RawMessage `json:"codex_error_info"`
}

func (e *turnError) event(at time.Time, session *aca.Session) aca.Event {
	event := aca.Event{Kind: aca.EventFailure, Text: e.Message, At: at}
	switch string(e.Info) {
	case `"usage_limit_exceeded"`:
		// The message has the reset only to the minute, and in no time zone.
		event.Cause, event.ResetsAt = rpc.FailureLimit, usedUpUntil(session, at)
	case `"context_window_exceeded"`:
		event.Cause = rpc.FailureContext
	case `"server_overloaded"`:
		event.Cause = rpc.FailureOverloaded
	case `"unauthorized"`:
		event.Cause = rpc.FailureAuth
	}
	return event
}

// usedUpUntil returns the latest reset of the limits that are used up at a time, or the zero time.
func usedUpUntil(session *aca.Session, at time.Time) (reset time.Time) {
	for _, limit := range session.Limits {
		if limit.UsedPercent >= 100 && limit.ResetsAt.After(at) && limit.ResetsAt.After(reset) {
			reset = limit.ResetsAt
		}
	}
	return reset
}
