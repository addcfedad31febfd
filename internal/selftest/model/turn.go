package model

import (
	"bytes"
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

// sideReply is the answer to a side request that is no conversation.
func sideReply(side Side) (string, bool) {
	reply, ok := map[Side]string{
		Title:      `{"title":"Scripted session"}`,
		Compaction: "<state_snapshot>The work so far, in short.</state_snapshot>",
		Suggestion: "run the tests",
		Other:      "{}",
	}[side]
	return reply, ok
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
	if reply, ok := sideReply(c.side); ok {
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
	if c.plainTitle {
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
func (s *Server) play(ctx context.Context, t *turn, from int, request []byte, d dialect, out *events, r response) {
	s.update(func() { t.failing = false })
	if !s.withinPlan(t, d, out) {
		return
	}
	var usage Usage
steps:
	for i := from; i < len(t.steps); i++ {
		switch step := t.steps[i]; step.Do {
		case "say":
			if !say(ctx, r, step) {
				return
			}
		case "think":
			if codex, ok := r.(*responsesResponse); ok {
				codex.think(step.Text)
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
		case usedUp, "used":
			if s.use(t, step); !s.withinPlan(t, d, out) {
				return
			}
		case outOfCredit, throttled, overloaded, badKey, contextFull:
			if s.fails(t, i) {
				// With the headers of a plan, Claude Code takes any 429 for that plan's limit.
				clear(out.w.Header())
				d.refuse(step.Do, time.Time{}).write(out)
				return
			}
		case "shell", "approve", "read", "write", "edit", "ask", "plan", "tool", "mcp", "together":
			if s.call(ctx, t, i, request, r) {
				return
			}
			r.text(s.withoutTool(t, step, request))
			break steps
		default:
			writeError(out.w, http.StatusBadRequest, "the script has an unknown step: "+step.Do)
			return
		}
	}
	s.update(func() { usage = t.usage })
	r.end(nil, usage)
	s.update(func() { t.Done = time.Now() })
}

// call ends a response with the tool calls of the step at that index. It returns false, and does
// nothing, if the request offers no tool for one of them.
func (s *Server) call(ctx context.Context, t *turn, index int, request []byte, r response) bool {
	tools, offered := t.steps[index:index+1], offerIn(request)
	if tools[0].Do == "together" {
		tools = tools[0].Steps
	}
	var calls []call
	for _, step := range tools {
		made := call{id: "call_" + rand.Text()[:16]}
		if made.name, made.input = offered.callFor(step); made.name == "" {
			return false
		}
		if step.Gate != "" {
			made.stall = func() { s.awaitGate(ctx, step.Gate) }
		}
		calls = append(calls, made)
	}
	var usage Usage
	s.update(func() {
		for _, made := range calls {
			t.calls = append(t.calls, &madeCall{call: made, next: index + 1})
		}
		t.Calls, usage = len(t.calls), t.usage
	})
	r.end(calls, usage)
	return true
}

// withoutTool returns the text that ends a turn whose step has no tool in the request.
func (s *Server) withoutTool(t *turn, step Step, request []byte) string {
	// Codex tells its model to put a plan in the reply.
	if step.Do == "plan" && bytes.Contains(request, []byte("proposed_plan")) {
		return "<proposed_plan>\n" + step.Text + "</proposed_plan>"
	}
	s.update(func() { t.NotOffered = step.Do })
	return "No tool is offered for the step " + step.Do + "."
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
		if t.failing = fails; fails {
			t.Refused++
		}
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
