package codex

import (
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/internal/state"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func TestRecordings(t *testing.T) { acatest.CheckRecordings(t, New()) }

func TestMutants(t *testing.T) { acatest.CheckMutants(t, New()) }

func TestRecordingsWithoutProgramStatus(t *testing.T) {
	cli := New()
	cli.Read = func(s *screen.Snapshot) aca.Reading {
		older := *s
		older.Status = screen.Status{}
		return read(&older)
	}
	acatest.CheckRecordings(t, cli)
}

const (
	placeholder = "<b>›</> <c><f>Ask Codex to do anything\n"
	statusRow   = "  GPT-6.1 Terra high · ~/demo\n"
	emptyBox    = "\n<rule>\n" + placeholder + "<rule>\n" + statusRow
	working     = "\x1b]7501;state=working\x1b\\"
)

func TestBox(t *testing.T) {
	for _, c := range []struct{ name, screen, want string }{
		{"rules", emptyBox, "empty"},
		{"blank edges", "\n" + placeholder + "\n" + statusRow, "empty"},
		{"twinkle", "⠁ ⠂\n<b>›</>⠁<c><f>Ask</> ⠈\n⠄\n" + statusRow, "empty"},
		{"highest effort", "\n<b>»</> <c><f>Ask\n\n" + statusRow, "empty"},
		{"no status line", "<rule>\n" + placeholder + "<rule>\n      100% context left", "empty"},
		{"before the session", "<rule>\n" + placeholder + "<rule>\n  <b>?</> for shortcuts", "empty starting"},
		{"only a space", "\n<b>›</>  <c>\n\n" + statusRow, "draft"},
		{"cursor before a draft", "\n<b>›</> <c>text\n\n" + statusRow, "draft"},
		{"cursor above a draft", "\n<b>›</> <c>\n\n  text\n\n" + statusRow, "draft"},
		{"tall draft, inline", "\n<rule>\n<b>›</> 44\n  45<c>\n<rule>", "draft clipped"},
		{"tall draft over its footer", "\n\n<b>›</> 44" + strings.Repeat("\n  45", 19) + "<c>\n\n  GPT-5.5 default · ~/demo", "draft clipped"},
		{"footer pushed out", "history\n\n<rule>\n<b>›</> 1\n  2<c>\n<rule>", "draft"},
		{"no cursor", "<rule>\n<b>›</> <f>Ask\n<rule>\n" + statusRow, ""},
		{"cursor in the footer", "<rule>\n<b>›</> <f>Ask\n<rule>\n  search: <c>", ""},
		{"cursor in the footer, blank edges", "\n<b>›</> <f>Ask\n\n" + statusRow + "  <f>search: <c>", ""},
		{"half a box", "<rule>\n" + placeholder, "menu"},
		{"a name's field", "  <b>Rename\n\n" + placeholder + "\n  <b>enter<f> submit", "menu"},
		{"help", emptyBox + "  <b>?</> / <b>esc</> close", "empty menu"},
		{"a thread's name is no hint", emptyBox + "  esc to interrupt", "empty"},

		{"unbound key", "<f>•</> <f>Working (1m 05s)\n" + emptyBox, "empty turn"},
		{"no bullet", "Working <f>(3s • <b>esc<f> to interrupt)\n" + emptyBox, "empty turn"},
		{"clock pushed out", "• <f>A thought that is too long to leave r…\n" + emptyBox, "empty turn"},
		{"clock pushed out, and no bullet", strings.Repeat("t", 39) + "…\n" + emptyBox, "empty turn"},
		{"a narrow greeting", "│ model:     loading   /model to change\n│\n" + emptyBox, "empty starting"},
		{"a greeting that has been replaced", "│ model: loading │\n\n│ model: gpt-5.5 │\n" + emptyBox, "empty"},
		{"rebound key", emptyBox + "  <b>f12</> to interrupt", "empty turn"},
		{"unstyled status line", "• Working (6s)\n" + emptyBox, "empty turn"},
		{"unstyled words under an idle title", "\x1b]0;demo | Ready | 01a2ac00-b828-77c0-ae19-697ea...\a• Ran it (6s)\n" + emptyBox, "empty"},
		{"grey placeholder", "\n<b>›</> <c>\x1b[38;5;244mAsk\n\n" + statusRow, "empty"},
		{"quoted status line", "<f>• </>Working (3s • esc to interrupt)\n" + emptyBox, "empty"},
		{"quoted notice", "<f>• </>See:\n  1 background terminal running\n" + emptyBox, "empty"},
		{"between queued turns", "<f>• </>Queued follow-up inputs\n<f>  ↳ next\n" + emptyBox, "empty turn"},
		{"background", "<f>  2 background terminals running\n" + emptyBox, "empty background"},
		{"streaming over background work", working + "<f>  2 background terminals running\n" + emptyBox, "empty"},
	} {
		if got := summary(drawn(c.screen)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestRecordedDetails(t *testing.T) {
	for _, c := range []struct{ recording, mark, want, text string }{
		{"approvals-40x24", "declined with Esc, draft is back", "draft interrupted", "half a thought"},
		{"compact-new-120x40", "compacting", "empty compacting turn", ""},
		{"errors-120x40", "HTTP 400", "empty error", ""},
		{"interrupt-120x40", "interrupted, command goes on", "empty interrupted background", ""},
		{"drafts-40x24", "draft whose first line is empty", "draft", "\n\nstarts on the third line"},
		{"menus-120x40", "shell mode with a command", "draft", "!sleep 3; echo ok"},
		{"menus-120x40", "file mention popup", "draft menu", "see @READ"},
	} {
		if r := recorded(t, c.recording, c.mark); summary(r) != c.want || r.Text != c.text {
			t.Errorf("%s: got %q and %q, want %q and %q", c.mark, summary(r), r.Text, c.want, c.text)
		}
	}
	tall := recorded(t, "drafts-40x24", "draft taller than the screen")
	if !tall.Clipped || aca.Squeeze(tall.Text)[:10] != "row47row48" {
		t.Errorf("a tall draft reads %q, clipped %v", tall.Text, tall.Clipped)
	}
}

func TestModel(t *testing.T) {
	for status, want := range map[string]string{
		"GPT-6.1 Terra high · ~/demo":            "GPT-6.1 Terra",
		"~/demo · qwen3 default · Go to the max": "qwen3",
		"main · gpt-6-sol":                       "gpt-6-sol",
		"GPT-6-Sol low fast · ~":                 "GPT-6-Sol",
		"~/demo · main":                          "",
	} {
		if got := modelIn(status); got != want {
			t.Errorf("%q: got %q, want %q", status, got, want)
		}
	}
	if got := drawn("\n" + placeholder + "\n  acme/a-long-\n  name high · ~").Model; got != "acme/a-long-name" {
		t.Errorf("a wrapped name: got %q", got)
	}
}

func TestTitle(t *testing.T) {
	const id = "01a2ac00-b828-77c0-ae19-697ea"
	for _, c := range []struct {
		title, session string
		signal         state.Signal
	}{
		{"", "", state.SignalNone},
		{"abc", "", state.SignalIdle},
		{"demo | Ready | " + id + "...", id, state.SignalIdle},
		{"demo | Thinking | " + id + "...", id, state.SignalWorking},
		{"⠧ Name | demo | " + id + "...", id, state.SignalWorking},
		{"[ . ] Action Required | " + id + "...", id, state.SignalBlocked},
		{"Look at " + id + "... | demo", "", state.SignalIdle},
	} {
		r := drawn("\x1b]0;" + c.title + "\a" + emptyBox)
		if r.Signal != c.signal || r.Session != c.session || r.Mute != (c.signal == state.SignalNone) {
			t.Errorf("%q: got %q, %q, mute %v", c.title, r.Signal, r.Session, r.Mute)
		}
	}
}

func TestATitleWithNoSpinnerDoesNotEndAReply(t *testing.T) {
	if r := drawn("\x1b]0;demo\a<f>• </>Half a reply\n" + emptyBox); r.Signal != state.SignalNone || !r.Mute {
		t.Errorf("got %q, mute %v", r.Signal, r.Mute)
	}
}

func TestAQuestionKeptBackByTypingSaysSo(t *testing.T) {
	r := drawn("\x1b]7501;state=blocked:kind=permission\x1b\\\n<b>›</> half<c>\n\n" + statusRow)
	if r.Question == nil || r.Question.HeldBy != rpc.HoldDraft {
		t.Errorf("got %+v", r.Question)
	}
}

func FuzzRead(f *testing.F) {
	for _, markup := range []string{emptyBox, longCommand, scrolledChoice, asyncNotice, asyncText, planWithoutItsStart} {
		f.Add(markup)
	}
	f.Fuzz(func(t *testing.T, markup string) {
		r := drawn(markup)
		if r.Box == state.BoxEmpty && r.Text != "" {
			t.Errorf("an empty box holds %q", r.Text)
		}
		if r.Question != nil && len(r.Question.Options) > 0 {
			if step, err := answer(r, nil, aca.Answer{Options: []int{0}}); err == nil && step == (aca.Step{}) {
				t.Error("an answer has no step")
			}
		}
	})
}
