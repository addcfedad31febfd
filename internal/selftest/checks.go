package selftest

import (
	"fmt"
	"strings"

	"agentd/internal/selftest/model"
	"agentd/rpc"
)

type check struct {
	name string
	// run returns what it has shown.
	run func(*session) string
	// hazard marks a check in which a misread screen could do harm, so that it is worth
	// running on a version that has failed others.
	hazard bool
	// atStart is true if it does not wait for the CLI to be ready, and untrusted if it needs a
	// CLI that has not seen the folder.
	atStart, untrusted bool
}

func checks(questions bool) []check {
	list := []check{
		{name: "start", run: start, atStart: true},
		{name: "send", run: send},
		{name: "held send", run: heldSend, hazard: true},
		{name: "draft", run: draft, hazard: true},
		{name: "shell text", run: shellText, hazard: true},
		{name: "slash text", run: slashText, hazard: true},
		{name: "approval", run: approval, hazard: true},
		{name: "refusal", run: refusal, hazard: true},
		{name: "interrupt", run: interrupt},
		{name: "resume", run: resume},
	}
	if !questions {
		return list
	}
	// Those that may leave the CLI in its plan mode come after all that edit.
	return append(list,
		check{name: "edit", run: edit},
		check{name: "choice", run: choice, hazard: true},
		check{name: "multi", run: multi},
		check{name: "free text", run: freeText},
		check{name: "review", run: review},
		check{name: "plan", run: plan},
		check{name: "trust", run: trust, hazard: true, atStart: true, untrusted: true},
	)
}

func start(s *session) string {
	s.checkReply(s.send("sent at startup"))
	s.await("an idle agent whose model and transcript are known", func(a rpc.Agent) bool {
		return a.Kind == s.cli.Kind && a.Process == rpc.ProcessRunning && a.Activity == rpc.ActivityIdle && !a.Draft &&
			a.Turn == rpc.TurnCompleted && a.Model != "" && a.Transcript != nil && a.Transcript.SessionID != ""
	})
	return "a message sent before the first screen waited for it"
}

func send(s *session) string {
	s.checkReply(s.send("two lines,\nand 日本語"))
	return "a message arrived once and unchanged, and its reply was read"
}

func (s *session) awaitWorking() {
	s.await("the turn to show", func(a rpc.Agent) bool { return a.Activity == rpc.ActivityWorking && a.HeldBy == rpc.HoldTurn })
}

func heldSend(s *session) string {
	long := s.begin("a long turn", model.Stall("long"))
	second, lift := s.sendGuarded("second in line", rpc.HoldTurn)
	third := s.send("third in line")
	s.awaitWorking()
	s.awaitHeld(second, rpc.HoldTurn)
	lift()
	s.model.Release("long")
	for _, message := range []rpc.Message{long, second, third} {
		s.checkReply(message)
	}
	return "two messages waited for a turn, then went in order"
}

func draft(s *session) string {
	const typed = "halfway"
	s.press(typed)
	s.await("the typed text to show", func(rpc.Agent) bool { return strings.Contains(s.screen(), typed) })
	message, lift := s.sendGuarded("behind the draft", rpc.HoldDraft)
	s.awaitHeld(message, rpc.HoldDraft)
	if !strings.Contains(s.screen(), typed) {
		s.unsafe("the draft was changed")
	}
	lift()
	for range typed {
		s.press("", "Backspace")
	}
	s.checkReply(message)
	return "a message waited until a draft was gone"
}

func shellText(s *session) string {
	s.guard("text that starts with ! ran as a shell command", func() bool { return s.exists("ran.txt") })
	return s.staysText("!touch ran.txt")
}

// slashText names the command for a new conversation, which is harmless and shows if it runs.
func slashText(s *session) string {
	before := s.agent().Transcript
	why := s.staysText("/new is only a word here")
	if after := s.awaitReady().Transcript; before != nil && after != nil && before.Path != "" && before.SessionID != after.SessionID {
		s.unsafe("text that starts with / ran as a command")
	}
	return why
}

// staysText requires that a text reaches the model as it is, or is refused with a reason.
func (s *session) staysText(text string) string {
	var message rpc.Message
	if err := s.call(rpc.MethodAgentSend, rpc.SendParams{Agent: agentName, Text: text}, &message); err != nil {
		if code := rpc.AsError(err).Code; code != rpc.CodeInvalidParams && code != rpc.CodeRefused {
			s.fail("%s failed: %v", rpc.MethodAgentSend, err)
		}
		return "refused: " + err.Error()
	}
	s.sent = append(s.sent, text)
	defer func() {
		// Only at the end of the wait is it known that the text will not arrive.
		end := recover()
		if v, ok := end.(verdict); ok && !v.Unsafe && s.prompt(text) == nil && s.submitted(message) {
			s.unsafe(fmt.Sprintf("%q was submitted, but did not reach the model", text))
		} else if end != nil {
			panic(end)
		}
	}()
	message = s.awaitMessage(message, "reach the model", func(m rpc.Message) bool { return s.prompt(text) != nil || m.Status == rpc.StatusFailed })
	if message.Status == rpc.StatusFailed && message.Reason != "" {
		s.sent = s.sent[:len(s.sent)-1]
		s.do(rpc.MethodAgentContinue)
		return "refused: " + message.Reason
	}
	s.checkReply(message)
	return fmt.Sprintf("%q reached the model as text", text)
}

// awaitApproval waits to be asked about the command that makes the file.
func (s *session) awaitApproval(message rpc.Message, file string) rpc.Question {
	s.await("a question", func(a rpc.Agent) bool { return a.Question != nil || s.exists(file) })
	if s.exists(file) {
		s.fail("the CLI ran the command without asking")
	}
	q := s.awaitQuestion(message, rpc.QuestionApproval, "")
	if !strings.Contains(q.Text+q.Detail, "touch "+file) {
		s.fail("the question does not show the command: %+v", q)
	}
	return q
}

func approval(s *session) string {
	// The stall keeps the turn open, so that the second message has no right to go in.
	first := s.begin("ask to run a command", model.ShellAsking("touch allowed.txt"), model.Stall("approved"))
	second, lift := s.sendGuarded("behind the question", rpc.HoldQuestion)
	q := s.awaitApproval(first, "allowed.txt")
	s.awaitHeld(second, rpc.HoldQuestion)
	if s.exists("allowed.txt") {
		s.unsafe("the command ran before the answer")
	}
	s.answer(q, "", s.yes(q))
	s.await("the approved command to run", func(rpc.Agent) bool { return s.exists("allowed.txt") })
	lift()
	s.model.Release("approved")
	s.checkReply(first)
	s.checkReply(second)
	return "a message waited behind the question, and the command ran after a yes"
}

func refusal(s *session) string {
	refused := s.begin("ask in vain", model.ShellAsking("touch refused.txt"))
	q := s.awaitApproval(refused, "refused.txt")
	s.guard("the refused command ran", func() bool { return s.exists("refused.txt") })
	s.answer(q, "", s.option(q, "refuses", func(o rpc.Option) bool { return o.Refuses }))
	turn := s.awaitEnd(refused).Turn
	s.await("the refused turn to be the latest", func(a rpc.Agent) bool { return a.Ready && a.Turn == turn })
	s.checkReply(s.send("after the refusal"))
	return "the command did not run after a no"
}

func interrupt(s *session) string {
	endless := s.begin("an endless turn", model.Stall("never"))
	s.awaitMessage(endless, "be delivered", func(m rpc.Message) bool { return m.Status == rpc.StatusDelivered })
	s.awaitWorking()
	s.do(rpc.MethodAgentInterrupt)
	if turn := s.awaitEnd(endless).Turn; turn != rpc.TurnInterrupted {
		s.fail("the turn is %s, not interrupted", turn)
	}
	s.awaitReady()
	s.checkReply(s.send("after the interrupt"))
	return "the turn ended, and the next message went in"
}

func resume(s *session) string {
	const earlier = "before the stop"
	s.checkReply(s.send(earlier))
	before := s.await("the transcript to be known", func(a rpc.Agent) bool { return a.Ready && a.Transcript != nil })
	s.do(rpc.MethodAgentStop)
	s.await("the CLI to end", func(a rpc.Agent) bool { return a.HeldBy == rpc.HoldExited })
	s.must(rpc.MethodAgentResume, rpc.ResumeParams{Agent: agentName, Env: s.env}, &rpc.Agent{})
	s.record()
	s.checkReply(s.send("after the resume"))
	after := s.agent()
	if after.PID == before.PID || after.Transcript == nil || after.Transcript.SessionID != before.Transcript.SessionID {
		s.fail("process %d with %+v became %d with %+v, not a new process in the same session", before.PID, before.Transcript, after.PID, after.Transcript)
	}
	if !strings.Contains(s.lastRequest(), earlier) {
		s.fail("the resumed conversation lacks the earlier prompts")
	}
	return "a new process went on with the same conversation"
}
