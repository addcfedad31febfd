package conformance

import (
	"slices"
	"strings"

	"agentd/internal/practice"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/fake"
	"agentd/internal/testrig/model"
)

// subject is how the suite steers an agent, and learns what happened without asking agentd.
type subject interface {
	stallPrompt(gate string) string
	approvalPrompt(command string) string
	replyTo(prompt string) string
	prompts() []string
	// ran reports whether the command that makes the file was run.
	ran(file string) bool
	// remembers reports whether the conversation holds the text.
	remembers(text string) bool
}

func launch(s *testrig.Sandbox, kind string) (*testrig.Agent, subject) {
	if kind == "practice" {
		agent := s.StartFake(fake.Faults{})
		return agent.Agent, practiceAgent{agent}
	}
	return s.StartCLI(kind, clis.Options{}), realCLI{s}
}

type realCLI struct{ s *testrig.Sandbox }

func (realCLI) stallPrompt(gate string) string       { return "wait [[stall " + gate + "]]" }
func (realCLI) approvalPrompt(command string) string { return "run [[approve " + command + "]]" }
func (realCLI) replyTo(prompt string) string         { return model.ReplyTo(prompt) }
func (c realCLI) prompts() []string                  { return c.s.Model.Texts() }
func (c realCLI) ran(file string) bool               { return c.s.Exists(file) }

func (c realCLI) remembers(text string) bool {
	for _, request := range slices.Backward(c.s.Model.Requests()) {
		if request.Side == "" {
			return strings.Contains(request.Body, text)
		}
	}
	return false
}

type practiceAgent struct{ fake *testrig.Fake }

func (practiceAgent) stallPrompt(gate string) string       { return "hold " + gate }
func (practiceAgent) approvalPrompt(command string) string { return "approve " + command }
func (practiceAgent) replyTo(prompt string) string         { return practice.ReplyTo(prompt) }
func (p practiceAgent) prompts() []string                  { return p.fake.Prompts() }
func (p practiceAgent) remembers(text string) bool         { return strings.Contains(p.fake.Peek(), text) }

// ran looks for a yes, since the practice agent runs nothing.
func (p practiceAgent) ran(file string) bool {
	asked := ""
	for _, entry := range p.fake.Log() {
		if entry.Type == practice.EntryCommand {
			asked = entry.Text
		} else if entry.Type == practice.EntryAnswer && entry.Text == "Yes" && strings.HasSuffix(asked, file) {
			return true
		}
	}
	return false
}
