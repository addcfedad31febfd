package qwen

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

// attempts is how often Qwen Code makes a request that a busy server refuses. It writes down each
// refusal alike, and not that it has given up.
const attempts = 7

// request is the record of one request to a model, by the conversation, a subagent or a side job.
type request struct {
	Event    string `json:"event.name"`
	PromptID string `json:"prompt_id"`
	Model    string `json:"model"`

	// Input includes Cached. Whether Output includes reasoning depends on the provider, but Total always does.
	Input  entry.Count `json:"input_token_count"`
	Cached entry.Count `json:"cached_content_token_count"`
	Output entry.Count `json:"output_token_count"`
	Total  entry.Count `json:"total_token_count"`

	Error  string      `json:"error_message"`
	Status entry.Count `json:"status_code"`
}

var (
	// resetTime is how Alibaba's plans name their reset, with no year.
	resetTime = pattern(`reset at (\d\d-\d\d \d\d:\d\d:\d\d) UTC`)
	// usedUp is the one kind of 429 that Qwen Code does not try again.
	usedUp = pattern(`(?is)quota.*(exhausted|exceeded).*(will reset|reset at)|exceeded.*quota.*(will reset|reset at)`)
)

func (r *reader) request(l *line, session *aca.Session, at time.Time) {
	made := &l.Payload.Request
	// A prompt's own requests have the id SESSION########NUMBER.
	own := strings.Contains(made.PromptID, "########")
	switch made.Event {
	case "qwen-code.api_response":
		session.Used(aca.Usage{
			Request: l.UUID, Model: made.Model, Copied: l.Forked != nil, CacheRead: int(made.Cached),
			Input: int(max(made.Input-made.Cached, 0)), Output: int(max(made.Output, made.Total-made.Input)),
		}, at)
		if own {
			r.responded, r.refusals = true, 0
		}
	case "qwen-code.api_error":
		if latest := session.Latest(); own && (latest.State == rpc.TurnRunning || latest.Guessed) {
			r.refused(made, session, at)
		}
	}
}

func (r *reader) refused(made *request, session *aca.Session, at time.Time) {
	r.refusals++
	event := aca.Event{Kind: aca.EventFailure, Text: made.Error, At: at}
	// A request that reached no server has no status.
	passing := made.Status == 0 || made.Status == http.StatusTooManyRequests || made.Status >= http.StatusInternalServerError
	switch {
	case usedUp().MatchString(made.Error):
		event.Cause, event.ResetsAt = rpc.FailureLimit, resetIn(made.Error, at)
	case passing && r.refusals%attempts != 0:
		event.Kind = aca.EventRetry
	default:
		// It may still wait out a rate limit, turn to another model, or compress a conversation that is too long.
		event.Guessed = passing || aca.Diagnose(made.Error, at).Kind == rpc.FailureContext
	}
	session.Apply(event)
}

// resetIn returns the first such time that is not long past, or the zero time.
func resetIn(text string, written time.Time) time.Time {
	if match := resetTime().FindStringSubmatch(text); match != nil {
		for year := written.Year() - 1; year <= written.Year()+1; year++ {
			if at, err := time.Parse(time.DateTime, fmt.Sprint(year, "-", match[1])); err == nil && written.Sub(at) < 24*time.Hour {
				return at
			}
		}
	}
	return time.Time{}
}
