package aca

import (
	"cmp"
	"math"
	"strings"
	"time"

	"agentd/rpc"
)

// Diagnose sorts a failure by the words that providers and CLIs use for it, and finds a limit's reset in them.
// At is when they were written, in the time zone of the machine.
func Diagnose(text string, at time.Time) rpc.Failure {
	text = startOf(text)
	failure := rpc.Failure{Kind: kindOf(strings.ToLower(strings.Join(strings.Fields(text), " "))), Text: text}
	if failure.IsLimit() && !at.IsZero() {
		failure.ResetsAt = resetIn(text, at)
	}
	return failure
}

// failureBytes bounds an error that quotes a whole page, since every change of its agent carries it to every client.
const failureBytes = 4 << 10

func startOf(failure string) string {
	if len(failure) <= failureBytes {
		return failure
	}
	return strings.ToValidUTF8(failure[:failureBytes], "")
}

// kindOf asks in an order that matters: a passing 429 may speak of a quota, and a used-up plan is a 429 too.
func kindOf(words string) rpc.FailureKind {
	has := func(parts ...string) bool {
		for _, part := range parts {
			if strings.Contains(words, part) {
				return true
			}
		}
		return false
	}
	switch {
	case has("prompt is too long", "context window", "context_length", "context length", "context limit", "input token count"):
		return rpc.FailureContext
	case has("disk quota"):
		return rpc.FailureOther
	case has("not your usage limit", "per min", "perminute", "please retry in"):
		return rpc.FailureOverloaded
	case has("usage limit", "usage_limit", "usagelimit", "hit your", "hour limit", "weekly limit", "spend limit", "spending cap", "account's rate limit",
		"quota", "credit balance", "out of credits", "out of usage", "out of extra usage", "insufficient balance"):
		return rpc.FailureLimit
	case has("api key", "api-key", "api_key", "authenticat", "unauthorized", "/login", "sign in again", "token has expired") || hasStatus(words, "401"):
		return rpc.FailureAuth
	case has("overloaded", "at capacity", "high demand", "high load", "rate limit", "rate_limit", "too many requests", "service unavailable") ||
		hasStatus(words, "429") || hasStatus(words, "503") || hasStatus(words, "529"):
		return rpc.FailureOverloaded
	}
	return rpc.FailureOther
}

// hasStatus finds an HTTP status that is no part of a longer number or an id.
func hasStatus(words, status string) bool {
	for word := range strings.FieldsFuncSeq(words, func(r rune) bool { return strings.ContainsRune(` :,()"{}[]`, r) }) {
		if strings.TrimSuffix(word, ".") == status {
			return true
		}
	}
	return false
}

// diagnose fills in what a reader has left to the words of a failure.
func (e *Event) diagnose() {
	said := Diagnose(e.Text, e.At.Local())
	if e.Cause = cmp.Or(e.Cause, said.Kind); e.Cause == rpc.FailureLimit && e.ResetsAt.IsZero() {
		e.ResetsAt = said.ResetsAt
	}
}

// Why says why the turn failed, or is nil if it did not.
func (t *Turn) Why() *rpc.Failure {
	if t.State != rpc.TurnError {
		return nil
	}
	return &rpc.Failure{Kind: cmp.Or(t.Cause, rpc.FailureOther), Text: startOf(t.Failure), ResetsAt: t.ResetsAt.UTC()}
}

// LimitOf makes a limit from the numbers in which the CLIs tell of one.
func LimitOf(minutes int, usedPercent, resetsAt float64) rpc.Limit {
	return rpc.Limit{Minutes: max(minutes, 0), UsedPercent: int(math.Round(min(max(usedPercent, 0), 100))), ResetsAt: UnixTime(resetsAt)}
}

// UnixTime reads seconds since 1970. A number that is no time in the years that JSON can hold gives the zero time.
func UnixTime(seconds float64) time.Time {
	if seconds < 1 || seconds > 1e11 {
		return time.Time{}
	}
	return time.Unix(int64(seconds), 0).UTC()
}
