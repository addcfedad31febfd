package top

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"agentd/internal/client/intent"
	"agentd/rpc"
)

// typist presses keys on a dashboard, by a clock of its own.
type typist struct {
	*model
	at time.Time
	// acted is true once an Enter or a y has had its effect.
	acted bool
}

func asking(name string, question rpc.Question) rpc.Agent {
	a := idle(name)
	question.ID = name + question.ID
	a.Activity, a.Question = rpc.ActivityWaiting, &question
	return a
}

var approval = rpc.Question{Kind: rpc.QuestionApproval, Text: "Run it?", Options: []rpc.Option{{Label: "Yes"}, {Label: "Always"}, {Label: "No", Note: true}}}

func newTypist(t *testing.T, agents ...rpc.Agent) *typist {
	return &typist{model: dashboard(t, 80, 24, agents...), at: time.Now().Add(time.Minute)}
}

func (p *typist) wait(gap time.Duration) {
	p.at = p.at.Add(gap)
	p.acted = p.acted || p.pending != nil && gap >= intent.Pause
}

// types takes ↓ for the arrow.
func (p *typist) types(text string, gap time.Duration) {
	for _, r := range text {
		key, named := map[rune]tea.KeyPressMsg{'\r': {Code: tea.KeyEnter}, '↓': {Code: tea.KeyDown}}[r]
		if !named {
			key = typed(r)
		}
		p.update(key, p.at)
		p.wait(gap)
	}
}

func (p *typist) answered() bool {
	_, inForm := p.dialog().(*form)
	_, inProposal := p.dialog().(*proposal)
	return p.acted || (inForm || inProposal) && p.pending != nil
}

func TestNoRunOfProseAnswers(t *testing.T) {
	multi := rpc.Question{Kind: rpc.QuestionMulti, Options: []rpc.Option{{Takes: rpc.TakesTick, Ticked: true}, {Takes: rpc.TakesText}}}
	rapid.Check(t, func(r *rapid.T) {
		p := newTypist(t, asking("api", rapid.SampledFrom([]rpc.Question{approval, multi, {Text: "Password:"}}).Draw(r, "question")))
		for _, key := range rapid.SliceOf(rapid.SampledFrom([]rune("aaa1123 \r\rjkixyyyngsu?dlqeDDwL:/"))).Draw(r, "prose") {
			p.types(string(key), time.Duration(rapid.Int64Range(0, int64(intent.Pause)-1).Draw(r, "gap")))
			if p.answered() {
				r.Fatalf("it answered:\n%s", p.View().Content)
			}
		}
	})
}

// The description of a step comes from the daemon, at any point of the text.
func TestNoRunOfProseAgreesToAStep(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		p := newTypist(t, idle("api"))
		p.types(rapid.SampledFrom([]string{"u", "U", "L"}).Draw(r, "key"), 0)
		step := p.dialog().(*proposal)
		prose := rapid.SliceOf(rapid.SampledFrom([]rune("yyytskjq \r"))).Draw(r, "prose")
		comes := rapid.IntRange(0, len(prose)).Draw(r, "comes")
		for i, key := range prose {
			if i == comes {
				p.update(outcome(func() tea.Cmd { return step.offer(p.model, lines{{text: "All goes."}}, func() tea.Cmd { return nil }) }), p.at)
			}
			if p.types(string(key), time.Duration(rapid.Int64Range(0, int64(intent.Pause)-1).Draw(r, "gap"))); p.answered() {
				r.Fatalf("it agreed:\n%s", p.View().Content)
			}
		}
	})
}

func TestWhatAgreesToAStepAndWhatDoesNot(t *testing.T) {
	for _, c := range []struct {
		keys   string
		gap    time.Duration
		agrees bool
	}{
		{"Dy", time.Second, true},
		{":/new\ry", time.Second, true},
		{"i", time.Second, true},
		{"Dy", 100 * time.Millisecond, false},
		{"D↓y", 0, false},
		{"Day", time.Second, false},
		{"D\r", time.Second, false},
		{":!rm x\ry", 100 * time.Millisecond, false},
		{"it", 100 * time.Millisecond, false},
		{"xylem", 100 * time.Millisecond, false},
	} {
		p := newTypist(t, idle("api"))
		p.types(c.keys, c.gap)
		if p.wait(time.Second); p.answered() != c.agrees {
			t.Errorf("%q, %v apart: agreed is %v:\n%s", c.keys, c.gap, p.answered(), ansi.Strip(p.View().Content))
		}
	}
}

func TestAStepThatDoesNotFitTheWindowIsNotTaken(t *testing.T) {
	p := newTypist(t, idle("api"))
	p.update(tea.WindowSizeMsg{Width: 80, Height: 4}, p.at)
	if p.types("Dy", time.Second); p.answered() {
		t.Errorf("it agreed to:\n%s", p.View().Content)
	}
}

func TestWhatAnswersAndWhatDoesNot(t *testing.T) {
	for _, c := range []struct {
		keys    string
		gap     time.Duration
		answers bool
	}{
		{"a1\r", time.Second, true},
		{"a↓\r", 0, true},
		{"au1↓\r", 0, true},
		{"a1\r", 100 * time.Millisecond, false},
		{"a 2\r", time.Second, false},
		{"ak\r", time.Second, false},
		{"data1\r", time.Second, false},
		{"it\r2\r", time.Second, false},
		{"a2 spaces\r", time.Second, false},
		{"a↓\rx", 0, false},
	} {
		p := newTypist(t, asking("api", approval))
		p.types(c.keys, c.gap)
		view := ansi.Strip(p.View().Content)
		if p.answered() != c.answers || strings.Contains(view, "Keys are off") == c.answers {
			t.Errorf("%q, %v apart: answered is %v:\n%s", c.keys, c.gap, p.answered(), view)
		}
	}
}

func TestARepeatedAnswerMissesTheRowThatSlidUnderIt(t *testing.T) {
	for _, keys := range []string{"a↓\r", "\r", "iy"} {
		p := newTypist(t, asking("api", approval), asking("web", approval))
		p.Filter = "waiting"
		p.update(news{agents: []rpc.Agent{idle("api"), asking("web", approval)}}, p.at)
		p.types(keys, 200*time.Millisecond)
		if p.wait(time.Second); p.selected != "web" || p.answered() {
			t.Errorf("%q reached %s", keys, p.selected)
		}
	}
}

func TestAPasteDisarms(t *testing.T) {
	p := newTypist(t, asking("api", approval))
	p.types("a1", time.Second)
	p.update(tea.PasteMsg{Content: "some text"}, p.at)
	if p.types("\r", time.Second); p.answered() {
		t.Error("the Enter after a paste answered")
	}
}

func TestATextThatRanOnFromItsOptionIsKeptAndWaitsForTab(t *testing.T) {
	p := newTypist(t, asking("api", approval))
	p.types("a3", time.Second)
	p.types("\rnot today\r", 0)
	if view := ansi.Strip(p.View().Content); p.answered() || !strings.Contains(view, "not today") || !strings.Contains(view, "Press Tab") {
		t.Fatalf("the view is:\n%s", view)
	}
	p.update(tea.KeyPressMsg{Code: tea.KeyTab}, p.at)
	if p.types("\r", 0); !p.answered() {
		t.Error("Tab and Enter did not answer")
	}
}
