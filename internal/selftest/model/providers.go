package model

import (
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// This file has each provider's words, codes and headers for a refusal. The CLIs tell the cases apart by them.

// week is how far off the reset of a plan's second, weekly limit is. A tenth of that one is always used.
const week = 6 * 24 * time.Hour

func seconds(d time.Duration) string { return strconv.Itoa(int((d + time.Second - 1) / time.Second)) }

func unix(at time.Time) string { return strconv.FormatInt(at.Unix(), 10) }

func (anthropic) refuse(why string, resetsAt time.Time) refusal {
	answer := func(status int, kind, message string) refusal {
		return failure(status, object{"type": "error", "error": object{"type": kind, "message": message}})
	}
	switch why {
	case usedUp:
		return answer(http.StatusTooManyRequests, "rate_limit_error", "This request would exceed your account's rate limit. Please try again later.").
			retryAfter(time.Until(resetsAt))
	case outOfCredit:
		return answer(http.StatusBadRequest, "invalid_request_error",
			"Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing to upgrade or purchase credits.")
	case throttled:
		return answer(http.StatusTooManyRequests, "rate_limit_error",
			"This request would exceed the rate limit for your organization of 30,000 input tokens per minute.").retryAfter(2 * time.Second)
	case overloaded:
		return answer(529, "overloaded_error", "Overloaded")
	case badKey:
		return answer(http.StatusUnauthorized, "authentication_error", "invalid x-api-key")
	}
	return answer(http.StatusBadRequest, "invalid_request_error", "prompt is too long: 1204716 tokens > 1000000 maximum")
}

func (anthropic) planHeader(p plan) map[string]string {
	const prefix = "Anthropic-Ratelimit-Unified-"
	status := "allowed"
	if p.percent >= 100 {
		status = "rejected"
	}
	return map[string]string{
		prefix + "Status": status, prefix + "Reset": unix(p.resetsAt), prefix + "Representative-Claim": "five_hour",
		prefix + "5h-Status": status, prefix + "5h-Reset": unix(p.resetsAt), prefix + "5h-Utilization": fmt.Sprint(float64(p.percent) / 100),
		prefix + "7d-Status": "allowed", prefix + "7d-Reset": unix(p.resetsAt.Add(week)), prefix + "7d-Utilization": "0.1",
		prefix + "Overage-Status": "rejected", prefix + "Overage-Disabled-Reason": "org_level_disabled",
	}
}

// openAIError is the status and the error that both of OpenAI's APIs give.
func openAIError(why string) (int, object) {
	detail := func(kind, code, message string) object {
		return object{"type": kind, "code": code, "message": message, "param": nil}
	}
	switch why {
	case outOfCredit:
		return http.StatusTooManyRequests, detail("insufficient_quota", "insufficient_quota",
			"You exceeded your current quota, please check your plan and billing details.")
	case throttled:
		return http.StatusTooManyRequests, detail("tokens", "rate_limit_exceeded",
			"Rate limit reached for the model on tokens per min (TPM): Limit 30000, Used 29000, Requested 2000. Please try again in 2s.")
	case overloaded:
		return http.StatusServiceUnavailable, detail("service_unavailable_error", "server_is_overloaded",
			"Our servers are currently overloaded. Please try again later.")
	case badKey:
		return http.StatusUnauthorized, detail("invalid_request_error", "invalid_api_key", "Incorrect API key provided: made-up-***odel.")
	}
	return http.StatusBadRequest, detail("invalid_request_error", "context_length_exceeded",
		"Your input exceeds the context window of this model. Please adjust your input and try again.")
}

func (responses) refuse(why string, resetsAt time.Time) refusal {
	if why == usedUp {
		return failure(http.StatusTooManyRequests, object{"error": object{
			"type": "usage_limit_reached", "message": "The usage limit has been reached", "plan_type": "plus",
			"resets_at": resetsAt.Unix(), "resets_in_seconds": int(time.Until(resetsAt).Seconds()),
		}})
	}
	status, detail := openAIError(why)
	if why == overloaded || why == badKey {
		return failure(status, object{"error": detail})
	}
	// This API has begun its stream by the time that it counts tokens.
	return refusal{body: object{"type": "response.failed", "response": object{"id": "resp_failed", "status": "failed", "error": detail}}}
}

func (responses) planHeader(p plan) map[string]string {
	return map[string]string{
		"X-Codex-Primary-Used-Percent": strconv.Itoa(p.percent), "X-Codex-Primary-Window-Minutes": "300", "X-Codex-Primary-Reset-At": unix(p.resetsAt),
		"X-Codex-Secondary-Used-Percent": "10", "X-Codex-Secondary-Window-Minutes": "10080", "X-Codex-Secondary-Reset-At": unix(p.resetsAt.Add(week)),
	}
}

func (chat) refuse(why string, resetsAt time.Time) refusal {
	if why == usedUp {
		// OpenAI sells no plan for this API. This is the answer of OpenCode Go, which both Pi and OpenCode know.
		wait := time.Until(resetsAt)
		message := fmt.Sprintf("5-hour usage limit reached. Resets in %dmin. To continue using this model now, enable usage from your available balance.",
			(wait+time.Minute-time.Second)/time.Minute)
		return failure(http.StatusTooManyRequests, object{
			"type": "error", "error": object{"type": "GoUsageLimitError", "message": message},
			"metadata": object{"workspace": "wrk_scripted", "limitName": "5 hour"},
		}).retryAfter(wait)
	}
	status, detail := openAIError(why)
	answer := failure(status, object{"error": detail})
	if why == throttled {
		return answer.retryAfter(2 * time.Second)
	}
	return answer
}

// alibaba is chat completions as Alibaba Cloud serves them, with its own words for a used-up plan.
type alibaba struct{ chat }

func (a alibaba) refuse(why string, resetsAt time.Time) refusal {
	if why != usedUp {
		return a.chat.refuse(why, resetsAt)
	}
	message := "Your token-plan 1-week quota has been exhausted. The quota will reset at " + resetsAt.UTC().Format("01-02 15:04:05") + " UTC."
	return failure(http.StatusTooManyRequests, object{"error": object{"message": message}})
}

func (chat) planHeader(plan) map[string]string { return nil }

func (gemini) refuse(why string, resetsAt time.Time) refusal {
	const types = "type.googleapis.com/google.rpc."
	answer := func(status int, name, message string, details ...object) refusal {
		detail := object{"code": status, "status": name, "message": message}
		if details != nil {
			detail["details"] = details
		}
		return failure(status, object{"error": detail})
	}
	quota := func(id string) object {
		return object{"@type": types + "QuotaFailure", "violations": []object{{"quotaId": id}}}
	}
	retryIn := func(wait time.Duration) object {
		return object{"@type": types + "RetryInfo", "retryDelay": seconds(wait) + "s"}
	}
	const exceeded = "You exceeded your current quota, please check your plan and billing details."
	switch why {
	case usedUp:
		wait := time.Until(resetsAt)
		// The details are those of a Google account's plan. Its own words, "exhausted your capacity", make Gemini CLI
		// with a key try again at once, for ever and with no sign, so these begin as those for a key do.
		return answer(http.StatusTooManyRequests, "RESOURCE_EXHAUSTED",
			fmt.Sprintf("%s Your quota will reset after %v.", exceeded, (wait+time.Second).Truncate(time.Second)),
			object{
				"@type": types + "ErrorInfo", "reason": "QUOTA_EXHAUSTED", "domain": "cloudcode-pa.googleapis.com",
				"metadata": object{"quotaResetTimeStamp": resetsAt.UTC().Format(time.RFC3339)},
			}, retryIn(wait))
	case outOfCredit:
		return answer(http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", exceeded, quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"))
	case throttled:
		return answer(http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", exceeded+"\nPlease retry in 2s.",
			quota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier"), retryIn(2*time.Second))
	case overloaded:
		return answer(http.StatusServiceUnavailable, "UNAVAILABLE", "The model is overloaded. Please try again later.")
	case badKey:
		return answer(http.StatusBadRequest, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key.",
			object{"@type": types + "ErrorInfo", "reason": "API_KEY_INVALID", "domain": "googleapis.com"})
	}
	return answer(http.StatusBadRequest, "INVALID_ARGUMENT", "The input token count (1204716) exceeds the maximum number of tokens allowed (1048576).")
}

func (gemini) planHeader(plan) map[string]string { return nil }
