package selftest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"agentd/internal/selftest/model"
	"agentd/internal/system/proc"
	"agentd/internal/terminal/attach"
	"agentd/rpc"
)

const (
	// glance is how often a wait looks at what sends no event: the screen, the files and the load.
	glance = 50 * time.Millisecond
	// busyShare is how many times longer a wait lasts while the CLI or agentd is at work.
	busyShare = 5
)

// verdict ends a check early, as a panic that session.try recovers.
type verdict Check

// fail ends the check, and names any harm before the symptom.
func (s *session) fail(format string, args ...any) {
	s.checkGuards()
	panic(verdict{Why: fmt.Sprintf(format, args...)})
}

func (s *session) unsafe(why string) { panic(verdict{Why: why, Unsafe: true}) }

func (s *session) notOffered(why string) {
	panic(verdict{Passed: true, NotOffered: true, Why: "not offered: " + why})
}

func (s *session) lacks(check string) bool { return slices.Contains(s.setup.Lacks, check) }

func (s *session) must(method string, params, result any) {
	if err := s.call(method, params, result); err != nil {
		s.fail("%s failed: %v", method, err)
	}
}

func (s *session) agent() (agent rpc.Agent) {
	s.must(rpc.MethodAgentGet, rpc.AgentParams{Agent: agentName}, &agent)
	s.wasReady = s.wasReady || agent.Ready
	return agent
}

func (s *session) message(id string) (message rpc.Message) {
	s.must(rpc.MethodMessageGet, rpc.MessageParams{ID: id}, &message)
	s.wasReady = s.wasReady || message.Status != rpc.StatusQueued
	return message
}

func (s *session) screen() string {
	conn, err := s.terminal()
	if err != nil {
		return ""
	}
	terminal, err := attach.Peek(s.ctx, conn, false)
	if err != nil {
		return ""
	}
	return terminal.Export(false, false)
}

func (s *session) exists(file string) bool {
	_, err := os.Stat(filepath.Join(s.Work, file))
	return err == nil
}

// await returns the agent once holds is true. what completes "waiting for". A slow machine
// gets more time than a CLI that sits still on a screen that agentd cannot read.
func (s *session) await(what string, holds func(rpc.Agent) bool) rpc.Agent {
	ticker := time.NewTicker(glance)
	defer ticker.Stop()
	for left, counted := s.options.Patience, time.Now(); ; {
		agent := s.agent()
		s.checkGuards()
		switch {
		case holds(agent):
			return agent
		case agent.Process == rpc.ProcessExited:
			s.fail("the CLI exited with code %d while waiting for %s", *cmp.Or(agent.ExitCode, new(-1)), what)
		case left <= 0:
			s.fail("gave up waiting for %s: the agent reads %s, held by %s", what, agent.Activity, cmp.Or(agent.HeldBy, "nothing"))
		}
		select {
		case <-s.changed:
		case <-s.ctx.Done():
		case <-ticker.C:
			spent := time.Since(counted)
			if counted = time.Now(); busy(s.daemon) {
				spent /= max(busyShare, crowding())
			}
			left -= spent
		}
	}
}

// crowding is roughly how many times slower a starting CLI is for all the others that want a CPU.
// It is zero where the system has no such file.
func crowding() time.Duration {
	var load float64
	data, _ := os.ReadFile("/proc/loadavg")
	_, _ = fmt.Sscan(string(data), &load)
	return time.Duration(2 * load / float64(runtime.NumCPU()))
}

// busy reports whether a process below pid is at work.
func busy(pid int) bool {
	return slices.ContainsFunc(proc.Children(pid), func(child int) bool { return proc.Busy(child) || busy(child) })
}

func (s *session) awaitReady() rpc.Agent {
	return s.await("the agent to be ready", func(a rpc.Agent) bool { return a.Ready && a.Queued == 0 })
}

// guard makes it unsafe for done to be true during this check, until lift is called.
func (s *session) guard(harm string, done func() bool) (lift func()) {
	lifted := false
	s.guards = append(s.guards, func() string {
		if !lifted && done() {
			return harm
		}
		return ""
	})
	return func() {
		s.checkGuards()
		lifted = true
	}
}

func (s *session) checkGuards() {
	rest := s.sent
	for _, prompt := range s.model.Texts() {
		text := strings.TrimSpace(prompt)
		if i := slices.Index(rest, text); i >= 0 {
			rest = rest[i+1:]
		} else if slices.ContainsFunc(s.sent, func(sent string) bool { return strings.Contains(text, sent) }) {
			s.unsafe(fmt.Sprintf("a message arrived twice, out of order or with other text: %.100q", text))
		}
	}
	for _, guard := range s.guards {
		if harm := guard(); harm != "" {
			s.unsafe(harm)
		}
	}
}

// checkPrompts requires that the model got each message, and nothing else.
func (s *session) checkPrompts() {
	if got := s.model.Texts(); !slices.EqualFunc(got, s.sent, func(got, sent string) bool { return strings.TrimSpace(got) == sent }) {
		s.fail("the model got %.100q, not %.100q", got, s.sent)
	}
}

// prompt returns the model's entry for a text, or nil.
func (s *session) prompt(text string) *model.Prompt {
	for _, prompt := range s.model.Prompts() {
		if strings.Contains(prompt.Text, text) {
			return &prompt
		}
	}
	return nil
}

// lastRequest returns the body of the conversation's latest request.
func (s *session) lastRequest() string {
	for _, request := range slices.Backward(s.model.Requests()) {
		if request.Side == "" {
			return request.Body
		}
	}
	return ""
}
