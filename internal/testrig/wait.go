package testrig

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentd/internal/selftest/model"
	"agentd/rpc"
)

// Eventually waits until holds returns true. what completes "waiting for".
func (s *Sandbox) Eventually(what string, holds func() bool) {
	s.t.Helper()
	if !within(Patience, holds) {
		s.Fatalf("gave up waiting for %s", what)
	}
}

func within(limit time.Duration, holds func() bool) bool {
	deadline := time.Now().Add(limit)
	for pause := 2 * time.Millisecond; !holds(); pause = min(2*pause, 50*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// AwaitModel waits until holds, which reads the model server's log, returns true.
func (s *Sandbox) AwaitModel(what string, holds func() bool) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	if s.Model.Wait(ctx, holds) != nil {
		s.Fatalf("gave up waiting for the model to get %s", what)
	}
}

// AwaitPrompt waits until the model has a prompt that contains text, and returns the first.
func (s *Sandbox) AwaitPrompt(text string) (found model.Prompt) {
	s.t.Helper()
	s.AwaitModel(fmt.Sprintf("the prompt %.80q", text), func() bool {
		prompts := s.Model.Prompts()
		i := slices.IndexFunc(prompts, func(p model.Prompt) bool { return strings.Contains(p.Text, text) })
		if i >= 0 {
			found = prompts[i]
		}
		return i >= 0
	})
	return found
}

// Fatalf ends the test, and shows each agent's evidence, messages and screen, and the model's log.
func (s *Sandbox) Fatalf(format string, args ...any) {
	s.t.Helper()
	var report strings.Builder
	var list rpc.AgentList
	if _, runs := s.status(); runs && s.Call(rpc.MethodAgentList, rpc.ListParams{Local: true}, &list) == nil {
		for _, agent := range list.Agents {
			if !agent.Managed {
				continue
			}
			for _, command := range []string{"explain", "messages", "peek"} {
				out := s.Try(command, agent.ID)
				fmt.Fprintf(&report, "\n--- agentd %s %s\n%s", command, agent.Name, strings.TrimRight(out.Stdout+out.Stderr, "\n"))
			}
		}
	}
	s.t.Fatalf("%s%s\n--- prompts at the model\n%.200q", fmt.Sprintf(format, args...), &report, s.Model.Texts())
}
