package model

import (
	"cmp"
	"io"
	"maps"
	"time"
)

// The steps by which a provider refuses a request, as Step.Do has them.
const (
	usedUp      = "limit"
	outOfCredit = "credit"
	throttled   = "throttled"
	overloaded  = "overloaded"
	badKey      = "badkey"
	contextFull = "full"
)

// UsedUp uses the CLI's plan up. Until the reset, which falls on a whole second, all its requests are
// refused. Each prompt's text does so only once, or Times times, so that the same words pass later.
func UsedUp(resetsIn time.Duration) Step {
	return Step{Do: usedUp, ResetMs: int(resetsIn.Milliseconds())}
}

// OutOfCredit is a limit for which the provider names no reset.
func OutOfCredit() Step { return Step{Do: outOfCredit} }

// Throttled is a passing 429 for the first so many requests, or with 0 for all.
func Throttled(times int) Step { return Step{Do: throttled, Times: times} }

// Overloaded is a busy server for the first so many requests, or with 0 for all.
func Overloaded(times int) Step { return Step{Do: overloaded, Times: times} }

// BadKey refuses the key.
func BadKey() Step { return Step{Do: badKey} }

// ContextFull refuses a conversation that is too long for the model.
func ContextFull() Step { return Step{Do: contextFull} }

// Used has the CLI's responses say from here on how much of its plan is used, in the APIs of
// Anthropic and Codex. It must come before the response's first text.
func Used(percent int, resetsIn time.Duration) Step {
	return Step{Do: "used", Percent: percent, ResetMs: int(resetsIn.Milliseconds())}
}

// plan is what one CLI has used of its five hours.
type plan struct {
	percent  int
	resetsAt time.Time
	// usedUpBy counts how often each prompt has used it up.
	usedUpBy map[string]int
}

func (p plan) isUsedUp() bool { return p.percent >= 100 && time.Now().Before(p.resetsAt) }

// refusal is a provider's answer in place of the model's.
type refusal struct {
	// status is 0 for an event in a stream.
	status int
	header map[string]string
	body   object
}

func (r refusal) write(out *events) {
	if out.begun {
		return // The stream is cut instead.
	}
	out.setHeader(r.header)
	if r.status == 0 {
		out.send(r.body)
		return
	}
	out.w.Header().Set("Content-Type", "application/json")
	out.w.WriteHeader(r.status)
	_, _ = io.WriteString(out.w, encode(r.body))
}

func (e *events) setHeader(header map[string]string) {
	for name, value := range header {
		e.w.Header().Set(name, value)
	}
}

// ResetsAt returns when the plan of that CLI resets, or the zero time if no step has used any of it.
func (s *Server) ResetsAt(cli string) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.plans[cli].resetsAt
}

// Reset ends the limit of that CLI's plan now, earlier than it was told.
func (s *Server) Reset(cli string) {
	s.update(func() {
		p := s.plans[cli]
		p.resetsAt = time.Now()
		s.plans[cli] = p
	})
}

// use takes a step that uses some or all of the plan.
func (s *Server) use(t *turn, step Step) {
	s.update(func() {
		next := plan{percent: step.Percent, usedUpBy: map[string]int{}}
		maps.Copy(next.usedUpBy, s.plans[t.CLI].usedUpBy)
		if step.Do == usedUp {
			if next.usedUpBy[t.Text] >= cmp.Or(step.Times, 1) {
				return
			}
			next.usedUpBy[t.Text]++
			next.percent = 100
		}
		resetsIn := cmp.Or(time.Duration(step.ResetMs)*time.Millisecond, time.Hour)
		next.resetsAt = time.Now().Add(resetsIn + time.Second).Truncate(time.Second)
		s.plans[t.CLI] = next
	})
}

// withinPlan refuses the request if the CLI's plan is used up, and otherwise tells how much of it is.
func (s *Server) withinPlan(t *turn, d dialect, out *events) bool {
	var p plan
	var refused bool
	s.update(func() {
		p = s.plans[t.CLI]
		if refused = p.isUsedUp(); refused {
			t.failing = true
			t.Refused++
		}
	})
	switch {
	case refused:
		out.setHeader(d.planHeader(p))
		d.refuse(usedUp, p.resetsAt).write(out)
	case time.Now().Before(p.resetsAt):
		out.setHeader(d.planHeader(p))
	case !p.resetsAt.IsZero():
		out.setHeader(d.planHeader(plan{percent: 1, resetsAt: p.resetsAt.Add(5 * time.Hour)}))
	}
	return !refused
}

func failure(status int, body object) refusal { return refusal{status: status, body: body} }

// retryAfter adds the header by which a server says how long to wait.
func (r refusal) retryAfter(wait time.Duration) refusal {
	r.header = map[string]string{"Retry-After": seconds(wait)}
	return r
}
