// Package model is a scripted model server on loopback, for running the real AI CLIs offline.
//
// A turn is a list of steps. It is the one given to On for a part of the prompt, or else
// the one written in the prompt ("[[stall a]] [[say hi]]"), or else just ReplyTo(prompt).
package model

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Server answers for the model of any number of CLIs.
type Server struct {
	// URL is the server's address. A CLI's base URL is URL + "/" + its kind.
	URL  string
	http *http.Server

	mu       sync.Mutex
	changed  chan struct{}
	rules    []rule
	gates    map[string]chan struct{}
	plans    map[string]plan
	turns    []*turn
	byKey    map[string]*turn
	results  []Result
	requests []Request
}

// rule is the script for prompts that contain a text.
type rule struct {
	Match string `json:"match"`
	Steps []Step `json:"steps"`
}

// dialect is one API: how its requests are read and its responses written.
type dialect interface {
	parse(header http.Header, body []byte) (conversation, error)
	respond(out *events, c conversation) response
	// refuse is the provider's answer for a step of that name, and planHeader how it tells of a plan's use.
	refuse(why string, resetsAt time.Time) refusal
	planHeader(plan) map[string]string
}

// response streams one answer. Its tool calls, if any, are its last parts.
type response interface {
	text(piece string)
	end(tools []call, usage Usage)
}

// Start starts a server on a free loopback port.
func Start() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{changed: make(chan struct{}), gates: map[string]chan struct{}{}, byKey: map[string]*turn{}, plans: map[string]plan{}}
	mux := http.NewServeMux()
	mux.Handle("POST /{cli}/v1/messages", s.speak(anthropic{}))
	mux.Handle("POST /{cli}/v1/responses", s.speak(responses{}))
	mux.Handle("POST /{cli}/v1/chat/completions", s.speak(chat{}))
	mux.Handle("POST /{cli}/compatible-mode/v1/chat/completions", s.speak(alibaba{}))
	mux.Handle("POST /{cli}/v1beta/models/{call}", s.speak(gemini{}))
	s.control(mux)
	s.URL, s.http = "http://"+listener.Addr().String(), &http.Server{Handler: mux, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = s.http.Serve(listener) }()
	return s, nil
}

// Close stops the server, and cuts the responses that are stalled.
func (s *Server) Close() { _ = s.http.Close() }

// On sets the turn for each later prompt that contains match. The latest rule that fits wins.
func (s *Server) On(match string, steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = append(s.rules, rule{match, steps})
}

// Release opens a gate for good: steps that stall at it go on, now and later.
func (s *Server) Release(gate string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.gate(gate):
	default:
		close(s.gate(gate))
	}
}

func (s *Server) gate(name string) chan struct{} {
	if s.gates[name] == nil {
		s.gates[name] = make(chan struct{})
	}
	return s.gates[name]
}

func (s *Server) script(prompt string) []Step {
	for _, rule := range slices.Backward(s.rules) {
		if strings.Contains(prompt, rule.Match) {
			return slices.Clone(rule.Steps)
		}
	}
	return stepsIn(prompt)
}

func (s *Server) speak(d dialect) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		at := time.Now()
		var c conversation
		if err == nil {
			c, err = d.parse(r.Header, body)
		}
		if err != nil {
			writeError(w, http.StatusBadRequest, err.Error())
			return
		}
		c.cli = r.PathValue("cli")
		c.whole = c.whole || strings.HasSuffix(r.URL.Path, ":generateContent")
		t, from := s.receive(c, Request{CLI: c.cli, Side: c.side, Path: r.URL.Path, Body: string(body), At: at})
		out := &events{w: w}
		s.play(r.Context(), t, from, body, d, out, d.respond(out, c))
	}
}

// control lets tests in other languages script the server and read its log.
func (s *Server) control(mux *http.ServeMux) {
	mux.HandleFunc("POST /control/on", func(w http.ResponseWriter, r *http.Request) {
		var given rule
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&given); err != nil {
			writeError(w, http.StatusBadRequest, err.Error())
			return
		}
		s.On(given.Match, given.Steps...)
	})
	mux.HandleFunc("POST /control/release/{gate...}", func(_ http.ResponseWriter, r *http.Request) {
		s.Release(r.PathValue("gate"))
	})
	mux.HandleFunc("POST /control/reset/{cli}", func(_ http.ResponseWriter, r *http.Request) { s.Reset(r.PathValue("cli")) })
	mux.HandleFunc("GET /control/log", func(w http.ResponseWriter, _ *http.Request) {
		(&events{w: w}).whole(object{"prompts": s.Prompts(), "results": s.Results()})
	})
}

// writeError writes one body that all four dialects read as an error.
func writeError(w http.ResponseWriter, status int, message string) {
	kind := "invalid_request_error"
	if status >= http.StatusInternalServerError {
		kind = "api_error"
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, encode(object{"type": "error", "error": object{"type": kind, "code": status, "message": message}}))
}

// events writes server-sent events. The header goes with the first, so that a step may still fail.
type events struct {
	w     http.ResponseWriter
	begun bool
}

// send writes one event, named after its type field if it has one.
func (e *events) send(event object) {
	name := ""
	if kind, ok := event["type"].(string); ok {
		name = "event: " + kind + "\n"
	}
	e.write(name + "data: " + encode(event) + "\n\n")
}

func (e *events) write(text string) {
	if !e.begun {
		e.begun = true
		e.w.Header().Set("Content-Type", "text/event-stream")
		// Claude Code writes this into its transcript, where it tells one request from another.
		e.w.Header().Set("Request-Id", "req_"+rand.Text())
	}
	// A CLI that has gone ends the request's context, which is what stops the steps.
	_, _ = io.WriteString(e.w, text)
	_ = http.NewResponseController(e.w).Flush()
}

// whole answers a request that did not ask for a stream.
func (e *events) whole(body object) {
	e.w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(e.w, encode(body))
}
