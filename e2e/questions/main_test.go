// Package questions checks, on the real CLIs, that a question shows what it would allow.
package questions

import (
	"fmt"
	"slices"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

type scene struct {
	*testrig.Sandbox
	t     *testing.T
	kind  string
	agent *testrig.Agent
}

// The checks share one process, which starts in a terminal far too small.
func TestQuestions(t *testing.T) {
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			testrig.LeaveSlowToSoak(t, kind)
			t.Parallel()
			s := testrig.New(t)
			params := s.Setup(kind, clis.Options{})
			params.Cols, params.Rows = 20, 1
			agent := s.Start(params)
			agent.AwaitReady()
			run := func(name string, check func(scene)) bool {
				return t.Run(name, func(t *testing.T) { check(scene{s.For(t), t, kind, agent.For(t)}) })
			}
			_ = run("no window", func(c scene) { c.approvesWhole(4) }) &&
				run("20x1", inWindow(20, 1, 4)) && run("80x6", inWindow(80, 6, 4)) && run("130x14", inWindow(130, 14, 45)) &&
				run("several calls", severalCalls)
		})
	}
}

// begin starts a turn with that script.
func (c scene) begin(steps ...model.Step) *testrig.Message {
	prompt := fmt.Sprintf("turn %d.", len(c.Model.Texts()))
	c.Model.On(prompt, steps...)
	return c.agent.Send(prompt)
}

func (c scene) await(what string, holds func(*rpc.Question) bool) rpc.Question {
	return *c.agent.Await(what, func(a rpc.Agent) bool { return a.Question != nil && holds(a.Question) }).Question
}

func (c scene) allowOnce(q rpc.Question) {
	c.agent.Answer(q, 1+slices.IndexFunc(q.Options, func(o rpc.Option) bool { return o.Grants == rpc.GrantOnce }))
}
