package model

import (
	"context"
	"slices"
	"time"
)

// Prompt is a person's prompt as the model got it. A retry does not count again; a second copy does.
type Prompt struct {
	CLI  string `json:"cli"`
	Text string `json:"text"`
	// At is when its request arrived, and Done when the last byte of its turn's last response left.
	At   time.Time `json:"at"`
	Done time.Time `json:"done,omitzero"`
	// Joined is true if it came in one request with an earlier new prompt.
	Joined bool `json:"joined"`
	// Calls counts its turn's tool calls so far.
	Calls int `json:"calls"`
	// Refused counts its turn's requests that got an error.
	Refused int `json:"refused,omitempty"`
	// NotOffered names the step at which its turn ended because the request had no tool for it.
	NotOffered string `json:"notOffered,omitempty"`
}

// Result is what a tool call gave back, or the words of its refusal. After a refusal that
// ends the turn it reaches the model only with the next prompt.
type Result struct {
	CLI  string    `json:"cli"`
	Tool string    `json:"tool"`
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

// Request is one HTTP request of a CLI.
type Request struct {
	CLI, Path, Body string
	// Side is empty in the conversation itself.
	Side Side
	At   time.Time
}

// Side is a sort of request that no person's prompt makes.
type Side string

// The sorts. A subagent's turns are scripted like any other, and a compaction's or a
// suggestion's by a rule for exactly that word: On(string(Compaction), Stall("a")).
const (
	Title      Side = "side:title"
	Compaction Side = "side:compaction"
	Suggestion Side = "side:suggestion"
	Subagent   Side = "side:subagent"
	Other      Side = "side:other"
)

// Prompts returns the prompts so far, in order, without those of side requests.
func (s *Server) Prompts() []Prompt {
	s.mu.Lock()
	defer s.mu.Unlock()
	prompts := []Prompt{}
	for _, t := range s.turns {
		if t.side == "" {
			prompts = append(prompts, t.Prompt)
		}
	}
	return prompts
}

// Texts returns the text of each prompt.
func (s *Server) Texts() []string {
	var texts []string
	for _, prompt := range s.Prompts() {
		texts = append(texts, prompt.Text)
	}
	return texts
}

// Results returns the tool results so far, in order.
func (s *Server) Results() []Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]Result{}, s.results...)
}

// Requests returns every request so far, retries and side requests too.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Wait blocks until done returns true. It asks again after each change to the log.
func (s *Server) Wait(ctx context.Context, done func() bool) error {
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		if done() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// announce wakes those who wait. The lock is held.
func (s *Server) announce() {
	close(s.changed)
	s.changed = make(chan struct{})
}
