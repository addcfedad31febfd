package delivery

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"agentd/aca"
	"agentd/aca/all"
	"agentd/internal/config"
	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// scripts has a text for each way in which a CLI and a terminal may disagree on widths.
var scripts = []string{
	"कृपया टेस्ट ठीक करें",
	"சோதனையை சரிபார்க்கவும்",
	"অনুগ্রহ করে পরীক্ষাটি ঠিক করুন",
	"กรุณาแก้ไขการทดสอบน้ำทำ",
	"الرجاء إصلاح الاِخْتِبَار",
	"תַּקֵּן אֶת הַבְּדִיקָה",
	"\u1112\u1161\u11ab\u1100\u1173\u11af \u1100 \u1161 한글",
	"修复测试，テスト。",
	"e\u0301a\u0308\u0323o\u20dd z",
	"👨\u200d👩\u200d👧\u200d👦 and 👩🏽\u200d💻 and 🏳\ufe0f\u200d🌈",
	"🇯🇵🇩🇪 and 🇺 alone",
	"❤\ufe0fa☺\ufe0eb1\ufe0f\u20e3c ⚠\ufe0f",
	"ﾃｽﾄｶﾞﾊﾟｿｺﾝ",
}

// repeated makes a text wrap, but leaves it too short for any CLI to show a label in its place.
func repeated(text string) string {
	return strings.TrimSpace(strings.Repeat(text+" ", 120/(utf8.RuneCountInString(text)+1)))
}

// The size of the agents' screens.
const cols, rows = 60, 30

// The checks share a process, since a CLI takes long to start.
func TestEveryCLITakesAnyScriptAndShowsItsMode(t *testing.T) {
	messages := []string{scripts[0], repeated(scripts[1]), strings.Join(scripts[2:6], " "), strings.Join(scripts[6:], " ")}
	answers := []string{scripts[0] + " " + scripts[2] + " " + scripts[11]}
	if soaks {
		for _, text := range scripts {
			messages, answers = append(messages, text, repeated(text)), append(answers, repeated(text))
		}
		// Taller than the box, in the CLIs that show it.
		messages = append(messages, strings.Repeat(strings.Join(scripts, " ")+"\n", 3)+"end", strings.Repeat(scripts[2]+" ", 100)+"end")
	}
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			testrig.LeaveSlowToSoak(t, kind)
			t.Parallel()
			s := testrig.New(t)
			params := s.Setup(kind, clis.Options{})
			params.Cols, params.Rows = cols, rows
			agent := s.Start(params)
			for i, text := range messages {
				text = drawable(kind, text)
				agent.Send(text).AwaitReply()
				if got := s.Model.Texts(); len(got) != i+1 || !holds(got[i], text) || !holds(text, got[i]) {
					s.Fatalf("the model got %+q, want %+q", got[min(i, len(got)):], text)
				}
			}
			for _, text := range answers {
				answerInWords(s, agent, kind, drawable(kind, text))
			}
			checkModes(t, s, agent, all.CLIs(config.Default()).ByKind(kind))
		})
	}
}

// drawable leaves out half a flag for Copilot, whose box shows nothing behind one. Such a message rightly fails.
func drawable(kind, text string) string {
	if kind == "copilot" {
		return strings.ReplaceAll(text, "🇺 ", "")
	}
	return text
}

// holds allows for a CLI that composes characters.
func holds(whole, part string) bool {
	return strings.Contains(norm.NFC.String(whole), norm.NFC.String(strings.TrimSpace(part)))
}

func answerInWords(s *testrig.Sandbox, agent *testrig.Agent, kind, text string) {
	question := model.Question{Text: "Which name?", Options: []string{"One", "Two"}}
	setup := all.CLIs(config.Default()).ByKind(kind).Offline(aca.Stage{})
	if setup.AsksBareText {
		question.Options = nil
	}
	if planning := regexp.MustCompile(setup.PlanSign); setup.AsksInPlanMode && !planning.MatchString(agent.Peek()) {
		agent.AwaitReady()
		agent.Press(setup.PlanKey)
		s.Eventually("the mode that plans", func() bool { return planning.MatchString(agent.Peek()) })
	}
	s.Model.On("ask me", model.Ask(question))
	message := agent.Send("ask me")
	asked := agent.Await("asking for words", func(a rpc.Agent) bool {
		return a.Question != nil && len(a.Question.Options) > len(question.Options)
	}).Question
	option := 1
	for i, o := range asked.Options {
		if o.Takes == rpc.TakesText {
			option = i + 1
		}
	}
	agent.AnswerWith(*asked, text, option)
	message.AwaitReply()
	if results := s.Model.Results(); !holds(results[len(results)-1].Text, text) {
		s.Fatalf("the model was told %+q, want %+q", results[len(results)-1].Text, text)
	}
}
