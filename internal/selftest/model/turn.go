package model

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"
)

// turn is a prompt and how far its script has come. The server's lock guards it.
type turn struct {
	Prompt
	side  Side
	steps []Step
	usage Usage
	// failing is true while the latest response was an error, so that the same prompt again is a retry.
	failing  bool
	failures map[int]int
	calls    []*madeCall
}

// madeCall is a tool call, and the step at which its turn goes on.
type madeCall struct {
	call
	next     int
	returned bool
}

var sideReplies = map[Side]string{
	Title:      `{"title":"Scripted session"}`,
	Compaction: "<state_snapshot>The work so far, in short.</state_snapshot>",
	Suggestion: "run the tests",
	Other:      "{}",
}

// receive logs a request, and returns the turn and the step that answer it.
func (s *Server) receive(c conversation, request Request) (*turn, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.announce()
	s.requests = append(s.requests, request)
	begin := func(text string, steps []Step) *turn {
		if n := len(steps); n == 0 || steps[n-1].Do != "say" {
			steps = append(steps, Say(ReplyTo(text)))
		}
		return &turn{
			Prompt: Prompt{CLI: c.cli, Text: text, At: request.At},
			side:   c.side, steps: steps, usage: Usage{Input: 1000, Cached: 200, Output: 40}, failures: map[int]int{},
		}
	}
	if reply, ok := sideReplies[c.side]; ok {
		return begin("", s.sideScript(c, reply)), 0
	}

	var current *turn
	from, isNew := 0, false
	log := func(e entry, joined bool) {
		current, from, isNew = begin(e.text, s.script(e.text)), 0, true
		current.Joined = joined
		s.turns, s.byKey[c.cli+e.key] = append(s.turns, current), current
	}
	inTurn := false
	for _, e := range c.fresh {
		if e.callID != "" {
			if t, made := s.findCall(e.callID); t != nil && (!made.returned || t.failing) && !isNew {
				if !made.returned {
					s.results = append(s.results, Result{CLI: c.cli, Tool: made.name, Text: e.text, At: request.At})
				}
				made.returned, current, from, inTurn = true, t, made.next, true
			}
		} else if s.byKey[c.cli+e.key] == nil {
			log(e, isNew)
		}
	}
	if n := len(c.fresh); !isNew && !inTurn && n > 0 && c.fresh[n-1].callID == "" {
		if current = s.byKey[c.cli+c.fresh[n-1].key]; !current.failing {
			log(c.fresh[n-1], false)
		}
	}
	if current == nil {
		// The CLI began a turn by itself, as when background work ends.
		current = begin("", []Step{Say("Noted.")})
	}
	return current, from
}

func (s *Server) sideScript(c conversation, reply string) []Step {
	for _, rule := range slices.Backward(s.rules) {
		if rule.Match == string(c.side) {
			return slices.Clone(rule.Steps)
		}
	}
	if c.side == Title && c.cli == "opencode" {
		reply = "Scripted session"
	}
	return []Step{Say(reply)}
}

// findCall looks for a part of the id, since a CLI may add to it.
func (s *Server) findCall(id string) (*turn, *madeCall) {
	for _, t := range slices.Backward(s.turns) {
		for _, made := range t.calls {
			if strings.Contains(id, made.id) {
				return t, made
			}
		}
	}
	return nil, nil
}

// play writes one response: the steps up to and including the next tool call.
func (s *Server) play(ctx context.Context, t *turn, from int, out *events, r response) {
	s.update(func() { t.failing = false })
	var usage Usage
	for i := from; i < len(t.steps); i++ {
		switch step := t.steps[i]; step.Do {
		case "say":
			if !say(ctx, r, step) {
				return
			}
		case "stall":
			if !s.awaitGate(ctx, step.Gate) {
				return
			}
		case "tokens":
			s.update(func() { t.usage = step.Usage })
		case "fail":
			if s.fails(t, i) {
				if !out.begun {
					writeError(out.w, step.Status, "scripted failure")
				}
				return
			}
		case "shell", "approve", "read", "write", "edit", "ask", "tool":
			s.call(ctx, t, i, []Step{step}, r)
			return
		case "together":
			s.call(ctx, t, i, step.Steps, r)
			return
		default:
			writeError(out.w, http.StatusBadRequest, "the script has an unknown step: "+step.Do)
			return
		}
	}
	s.update(func() { usage = t.usage })
	r.end(nil, usage)
	s.update(func() { t.Done = time.Now() })
}

// call ends a response with the tool calls of the step at that index.
func (s *Server) call(ctx context.Context, t *turn, index int, tools []Step, r response) {
	var calls []call
	var usage Usage
	for _, step := range tools {
		made := &madeCall{call: call{id: "call_" + rand.Text()[:16]}, next: index + 1}
		made.name, made.input = callFor(t.CLI, step)
		if step.Gate != "" {
			made.stall = func() { s.awaitGate(ctx, step.Gate) }
		}
		s.update(func() { t.calls, usage = append(t.calls, made), t.usage })
		calls = append(calls, made.call)
	}
	r.end(calls, usage)
}

// awaitGate returns false if the CLI hung up first.
func (s *Server) awaitGate(ctx context.Context, gate string) bool {
	var open chan struct{}
	s.update(func() { open = s.gate(gate) })
	select {
	case <-open:
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *Server) fails(t *turn, step int) (fails bool) {
	s.update(func() {
		t.failures[step]++
		times := t.steps[step].Times
		fails = times == 0 || t.failures[step] <= times
		t.failing = fails
	})
	return fails
}

func (s *Server) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.announce()
}

// say returns false if the CLI hung up first.
func say(ctx context.Context, r response, step Step) bool {
	if step.PaceMs == 0 {
		r.text(step.Text)
		return true
	}
	for word := range strings.SplitAfterSeq(step.Text, " ") {
		r.text(word)
		select {
		case <-time.After(time.Duration(step.PaceMs) * time.Millisecond):
		case <-ctx.Done():
			return false
		}
	}
	return true
}
