// Package conformance is one suite that every CLI must pass, run on the real programs.
package conformance

import (
	"slices"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// The checks share one process and run in order. Each starts and ends with a ready agent.
var checks = []struct {
	name  string
	check func(*testing.T, *run)
}{
	{"start", start},
	{"reply", reply},
	{"held send", heldSend},
	{"draft", draft},
	{"approval", approval},
	{"refusal", refusal},
	{"interrupt", interrupt},
	{"resume", resume},
}

func TestConformance(t *testing.T) {
	for _, kind := range append(slices.Clone(clis.Kinds), "practice") {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			sandbox := testrig.New(t)
			r := &run{kind: kind}
			agent, subject := launch(sandbox, kind)
			r.subject = subject
			for _, c := range checks {
				passed := t.Run(c.name, func(t *testing.T) {
					r.Sandbox, r.agent = sandbox.For(t), agent.For(t)
					c.check(t, r)
					r.agent.AwaitReady()
					r.checkPrompts()
				})
				if !passed {
					return
				}
			}
		})
	}
}

// run is one CLI's way through the checks.
type run struct {
	*testrig.Sandbox
	subject
	kind  string
	agent *testrig.Agent
	sent  []string
}

func (r *run) send(text string) *testrig.Message {
	r.sent = append(r.sent, text)
	return r.agent.Send(text)
}

// checkPrompts requires that each message arrived once, alone and in order.
func (r *run) checkPrompts() {
	got := r.prompts()
	if !slices.EqualFunc(got, r.sent, func(got, sent string) bool { return strings.TrimSpace(got) == sent }) {
		r.Fatalf("the agent got %q, want %q", got, r.sent)
	}
}

// sendHeld sends a message that must wait behind a hold.
func (r *run) sendHeld(text string, hold rpc.Hold) *testrig.Message {
	message := r.send(text)
	message.AwaitHeld(hold)
	if slices.ContainsFunc(r.prompts(), func(prompt string) bool { return strings.Contains(prompt, text) }) {
		r.Fatalf("%q went in past the hold %q", text, hold)
	}
	return message
}

// stall starts a turn that lasts until the gate is released.
func (r *run) stall(gate string) *testrig.Message {
	message := r.send(r.stallPrompt(gate))
	message.AwaitDelivered()
	r.Eventually("the stalled turn to start", func() bool { return len(r.prompts()) == len(r.sent) })
	r.agent.Await("working", func(a rpc.Agent) bool { return a.Activity == rpc.ActivityWorking && a.HeldBy == rpc.HoldTurn })
	return message
}

func (r *run) checkReply(t *testing.T, message *testrig.Message) {
	t.Helper()
	got := message.AwaitReply()
	if want := r.replyTo(got.Text); got.Turn != rpc.TurnCompleted || got.Reply != want {
		r.Fatalf("the turn is %s with the reply %q, want completed with %q", got.Turn, got.Reply, want)
	}
}

// start sends before the CLI has drawn anything.
func start(_ *testing.T, r *run) {
	r.send("sent at startup").AwaitReply()
	r.agent.AwaitReady()
	r.agent.Await("idle, with its model and transcript known", func(a rpc.Agent) bool {
		return a.Kind == r.kind && a.Process == rpc.ProcessRunning && a.Activity == rpc.ActivityIdle && !a.Draft &&
			a.Turn == rpc.TurnCompleted && a.Model != "" && a.Transcript != nil && a.Transcript.SessionID != ""
	})
}

func reply(t *testing.T, r *run) {
	r.checkReply(t, r.send("two lines,\nand 日本語"))
}

func heldSend(t *testing.T, r *run) {
	long := r.stall("long")
	second, third := r.sendHeld("second in line", rpc.HoldTurn), r.send("third in line")
	r.Release("long")
	for _, message := range []*testrig.Message{long, second, third} {
		r.checkReply(t, message)
	}
}

func draft(t *testing.T, r *run) {
	const typed = "half"
	r.agent.Type(typed)
	r.agent.AwaitHeld(rpc.HoldDraft)
	message := r.sendHeld("behind the draft", rpc.HoldDraft)
	r.agent.AwaitScreen(typed)
	for range typed {
		r.agent.Press("Backspace")
	}
	r.checkReply(t, message)
}

// ask has the agent ask to run a command that makes the file.
func (r *run) ask(file string) (*testrig.Message, rpc.Question) {
	message := r.send(r.approvalPrompt("touch " + file))
	message.AwaitDelivered()
	q := r.agent.AwaitQuestion()
	if q.Kind != rpc.QuestionApproval || !strings.Contains(q.Text+q.Detail, "touch "+file) {
		r.Fatalf("want an approval of the command, got %+v", q)
	}
	return message, q
}

func approval(t *testing.T, r *run) {
	_, q := r.ask("allowed.txt")
	message := r.sendHeld("behind the question", rpc.HoldQuestion)
	if r.ran("allowed.txt") {
		r.Fatalf("the command ran before the answer")
	}
	r.agent.Answer(q, 1)
	r.checkReply(t, message)
	if !r.ran("allowed.txt") {
		r.Fatalf("the approved command did not run")
	}
}

func refusal(t *testing.T, r *run) {
	refused, q := r.ask("refused.txt")
	no := slices.IndexFunc(q.Options, func(option rpc.Option) bool { return option.Refuses })
	if no < 0 {
		r.Fatalf("no option refuses: %+v", q.Options)
	}
	r.agent.Answer(q, no+1)
	r.agent.AwaitReady()
	r.Eventually("the refused turn to be the latest", func() bool { return r.agent.Get().Turn == refused.AwaitReply().Turn })
	r.checkReply(t, r.send("after the refusal"))
	if r.ran("refused.txt") {
		r.Fatalf("the refused command ran")
	}
}

func interrupt(t *testing.T, r *run) {
	endless := r.stall("never")
	r.agent.Do(rpc.MethodAgentInterrupt)
	if turn := endless.AwaitReply().Turn; turn != rpc.TurnInterrupted {
		r.Fatalf("the turn is %s, want interrupted", turn)
	}
	r.agent.AwaitReady()
	r.checkReply(t, r.send("after the interrupt"))
}

func resume(t *testing.T, r *run) {
	before := r.agent.Get()
	r.agent.Do(rpc.MethodAgentStop)
	r.agent.AwaitHeld(rpc.HoldExited)
	r.agent.Resume()
	r.checkReply(t, r.send("after the resume"))
	after := r.agent.Get()
	if after.PID == before.PID || after.Transcript == nil || after.Transcript.SessionID != before.Transcript.SessionID {
		r.Fatalf("process %d with %+v became %d with %+v, want a new process in the same session", before.PID, before.Transcript, after.PID, after.Transcript)
	}
	if !r.remembers("after the interrupt") {
		r.Fatalf("the resumed conversation lacks the earlier prompts")
	}
}
