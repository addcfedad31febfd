package cli

import (
	"slices"
	"testing"
)

func (w *world) expectAnswers(want ...string) {
	w.t.Helper()
	w.api.AwaitReady()
	if got := w.api.Answers(); !slices.Equal(got, want) {
		w.t.Errorf("the agent got the answers %q, want %q", got, want)
	}
}

func TestAnswerFromAScript(t *testing.T) {
	w := newWorld(t)
	send := w.background("send", "api", "approve make one; choose; tick; approve make two", "--reply")
	send.awaitText("api asks a question: Run this command?")
	first := w.api.AwaitQuestion()
	expect(t, w.Try("questions"), 0, first.ID, "make one", "1. Yes", "2. No")
	expect(t, w.Try("answer", "api"), 2, "missing OPTION", "1. Yes")
	expect(t, w.Try("answer", "api", "maybe"), 2, "no option")
	expect(t, w.Try("answer", "api", "9"), 2, "9")

	expect(t, w.Try("answer", "api", "--question", first.ID, "y"), 0, "answered")
	send.awaitText("Which language?")
	expect(t, w.Try("answer", "api", "--question", first.ID, "1"), 5, "stale")
	expect(t, w.Try("answer", "api", "1", "--text", "Lisp"), 2, "takes no text; give it with option")
	expect(t, w.TryWith("\ufeffLisp\r\n", "answer", "api", "--text", "-"), 0)
	send.awaitText("Which checks")
	expect(t, w.Try("answer", "api", "lint", "3", "--json"), 0, `"answered":`)
	w.api.AwaitScreen("make two")
	w.api.AwaitQuestion()
	expect(t, w.Try("answer", "api", "1"), 0)

	expect(t, send.result(), 0)
	w.expectAnswers("Yes", "Lisp", "Lint, Race detector", "Yes")
}

func TestPersonPicksOnATerminal(t *testing.T) {
	w := newWorld(t)
	w.api.Send("several")
	question := w.api.AwaitQuestion()

	unsure := w.onTerminal("answer", "api")
	unsure.awaitText("Your choice")
	unsure.write("\r")
	if out := unsure.result(); out.Code != 1 || w.api.AwaitQuestion().ID != question.ID {
		t.Fatalf("a bare Enter gave %+v", out)
	}

	pick := w.onTerminal("answer", "api")
	for _, step := range [][2]string{
		{"2. Rust", "7"}, {"from 1 to 4", "some"}, {"Your text", "Lisp"}, {"numbers to tick", "1 2"}, {"Send these answers?", "yes"},
	} {
		pick.awaitText(step[0])
		pick.write(step[1] + "\r")
	}
	expect(t, pick.result(), 0)
	w.expectAnswers("Lisp", "Lint, Tests", "Yes")
}

func TestTypedTextNeverAnswersThePicker(t *testing.T) {
	w := newWorld(t)
	w.api.Send("approve one;approve two")
	question := w.api.AwaitQuestion()
	for _, c := range []struct{ after, keys string }{
		{"", "1\r"},
		{"Your choice", "use 2 spaces\r1\r"},
		{"Your choice", "1\rand more\r"},
		{"Your choice", "\x1b[200~1\r\x1b[201~"},
	} {
		pick := w.onTerminal("answer", "api")
		pick.awaitText(c.after)
		pick.write(c.keys)
		pick.awaitText("keys are off")
		pick.write("1\r\x03")
		if out := pick.result(); out.Code != 1 || w.api.AwaitQuestion().ID != question.ID {
			t.Fatalf("%q gave %+v", c.keys, out)
		}
	}

	pick := w.onTerminal("answer", "api")
	pick.write("ahead")
	pick.awaitText("keys are off")
	pick.write("\t")
	pick.awaitText("Your choice")
	pick.write("1\r\r")
	pick.awaitText("answered")
	w.api.AwaitScreen("two")
	if got := w.api.Answers(); !slices.Equal(got, []string{"Yes"}) {
		t.Errorf("the agent got the answers %q, want one Yes", got)
	}
}
