// Package codex_test runs the real Codex CLI under agentd, against the scripted model server.
// Each test starts few processes and takes them through several steps, in order.
package codex_test

import (
	"slices"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// scene is one Codex in a sandbox.
type scene struct {
	*testing.T
	s     *testrig.Sandbox
	agent *testrig.Agent
	// earlier counts the prompts of the steps before this one.
	earlier int
}

func start(t *testing.T, cols, rows int, options clis.Options) scene {
	t.Helper()
	s := testrig.New(t)
	params := s.Setup("codex", options)
	params.Cols, params.Rows = cols, rows
	return scene{T: t, s: s, agent: s.Start(params)}
}

// step runs a subtest. One that fails leaves the agent in no known state, and ends the test.
func (c scene) step(name string, body func(scene)) {
	c.Helper()
	if !c.Run(name, func(t *testing.T) { body(scene{t, c.s.For(t), c.agent.For(t), len(c.s.Model.Prompts())}) }) {
		c.FailNow()
	}
}

// wantPrompts checks all that the model got in this step.
func (c scene) wantPrompts(want ...string) {
	c.Helper()
	if got := c.s.Model.Texts()[c.earlier:]; !slices.Equal(got, want) {
		c.s.Fatalf("the model got %.200q, want %.200q", got, want)
	}
}

// wantResult waits until a tool's result that holds all the parts has reached the model.
func (c scene) wantResult(parts ...string) {
	c.Helper()
	c.s.AwaitModel("a result with "+strings.Join(parts, " and "), func() bool {
		return slices.ContainsFunc(c.s.Model.Results(), func(result model.Result) bool {
			return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(result.Text, part) })
		})
	})
}

// begin sends a prompt whose turn takes these steps, and waits until the model has it.
func (c scene) begin(prompt string, steps ...model.Step) *testrig.Message {
	c.Helper()
	c.s.Model.On(prompt, steps...)
	message := c.agent.Send(prompt)
	c.s.AwaitPrompt(prompt)
	return message
}

func (c scene) command(text string) {
	c.Helper()
	c.agent.SendWith(rpc.SendParams{Text: text, Command: true}).AwaitDelivered()
}

func (c scene) awaitTurn(turn rpc.Turn) rpc.Agent {
	c.Helper()
	return c.agent.Await("ready after a turn that is "+string(turn), func(a rpc.Agent) bool { return a.Ready && a.Turn == turn })
}

// script is a call of the tool through which Codex's model reaches all the others.
func script(javaScript string) model.Step { return model.Tool("exec", javaScript) }

// untilReleased is a silent command that ends with Release(gate).
func untilReleased(gate string) string { return "until [ -e " + gate + " ]; do sleep 0.05; done" }
