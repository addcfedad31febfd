package top

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func dashboard(t *testing.T, width, height int, agents ...rpc.Agent) *model {
	m := &model{Options: Options{Filter: "all", Window: time.Hour, Style: display.Style{Colors: true}}, ctx: t.Context(), drafts: map[string]string{}}
	m.Update(news{agents: agents})
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return m
}

func idle(name string) rpc.Agent {
	return rpc.Agent{ID: name, Name: name, Managed: true, Process: rpc.ProcessRunning, Activity: rpc.ActivityIdle}
}

func typed(r rune) tea.KeyPressMsg { return tea.KeyPressMsg{Code: r, Text: string(r)} }

func TestAnyTextAndKeysFitAnyTerminalAndCannotSteerIt(t *testing.T) {
	ownStyles := regexp.MustCompile("\x1b\\[(0|1|2|1;7|31|32|33|36)m")
	pieces := rapid.SampledFrom([]string{"\x1b[45m", "\x1b]0;title\a", "\u009b2J", "\r", "\n", "\t", "\b", "\u202e", "界", "👩‍💻", " ", "word", strings.Repeat("x", 70)})
	keys := []tea.KeyPressMsg{typed('a'), typed('s'), typed('x'), typed('?'), typed('2'), typed('j'), typed('f'),
		typed('n'), typed('d'), typed('l'), typed('/'), typed('e'), typed('D'), typed(':'), typed('c'), typed('G'), {Code: tea.KeyEnter}, {Code: tea.KeyTab},
		{Code: tea.KeyEscape}, {Code: tea.KeyPgDown}, {Code: tea.KeyPgUp}, {Code: tea.KeyLeft}, {Code: tea.KeyBackspace}, {Code: tea.KeyDelete}}
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(r, "text"), "")
		a := idle(text + "name")
		a.Kind, a.Branch, a.Cwd, a.Project, a.Title, a.Model, a.Warning, a.Activity = text, text, text, text, text, text, text, rpc.ActivityWaiting
		option := rpc.Option{Label: text, Description: text}
		a.Question = &rpc.Question{Text: text, Detail: text, HeldBy: rpc.Hold(text), Options: []rpc.Option{option, option}}
		width, height := rapid.IntRange(1, 130).Draw(r, "width"), rapid.IntRange(1, 40).Draw(r, "height")
		m := dashboard(t, width, height, a, idle("other"))
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 1, 8).Draw(r, "keys") {
			m.Update(key)
			m.Update(tea.PasteMsg{Content: text})
			m.detail.reply, m.detail.queue = text, []rpc.Message{{Text: text, Reason: text, Status: rpc.Status(text)}}
			m.notice.Text = text
			if p := m.pager(); p != nil {
				diff := rpc.Diff{Files: []rpc.FileChange{{Path: "a"}, {Path: text, OldPath: text + "x"}}, Notes: []string{text}}
				diff.Patch = &rpc.Content{Text: "diff --git \n+++ b/a\n@@ -1 +1 @@" + text + "\n+" + text}
				p.lines = slices.Concat(
					withComments(diffLines(m.Style, &diff), []rpc.Comment{{Path: text, Text: text}}),
					logLines(m.Style, []rpc.LogEntry{{Role: rpc.RoleUser, Text: text}, {Role: rpc.RoleAgent, Text: text}, {Role: rpc.RoleTool, Tool: text, Result: text}}),
					describeUndo(text, rpc.Undo{Files: []rpc.UndoFile{{Path: text, Status: text}}, Notes: []string{text}}, text),
					describeLanding(rpc.Landing{Steps: []string{text}, Conflicts: []string{text}}),
					describeProject(rpc.Project{File: text, Setup: []string{text}}),
				)
			}
			rows := strings.Split(m.View().Content, "\n")
			if len(rows) != height {
				r.Fatalf("%d rows", len(rows))
			}
			for _, row := range rows {
				if ansi.StringWidth(row) > width || strings.ContainsFunc(ownStyles.ReplaceAllString(row, ""), func(c rune) bool { return unicode.IsControl(c) || c == '\u202e' }) {
					r.Fatalf("the row %q", row)
				}
			}
		}
	})
}

func TestSelectionFollowsItsAgentAndStaysInView(t *testing.T) {
	var agents []rpc.Agent
	for i := range 40 {
		agents = append(agents, idle(fmt.Sprintf("agent%02d", i)))
	}
	m := dashboard(t, 30, 12, agents...)
	m.Update(typed('G'))
	m.Update(typed('k'))
	agents[39].Activity = rpc.ActivityWaiting
	m.Update(news{agents: agents})
	if view := ansi.Strip(m.View().Content); m.rows[0].Name != "agent39" || !strings.Contains(view, "❯ agent38  idle") || !strings.Contains(view, "40 of 40") {
		t.Errorf("the view is:\n%s", view)
	}
}

func TestARowShowsItsChangesTokensAndQuestion(t *testing.T) {
	a := asking("api", rpc.Question{Kind: rpc.QuestionApproval, Text: "Run it?", Detail: "make deploy\nmake clean"})
	a.Changes, a.Usage = &rpc.Changes{Files: 3, Added: 42, Removed: 7}, &rpc.Usage{Input: 900, Output: 50}
	for width, want := range map[int]string{
		100: `api +waiting +\+42 -7 +950 +make deploy make clean · Run it\?\n`,
		40:  `api +waiting +\+42 -7\n +make deploy make clean · Run it\?\n`,
	} {
		if view := ansi.Strip(dashboard(t, width, 20, a).View().Content); !regexp.MustCompile(want).MatchString(view) {
			t.Errorf("at %d columns:\n%s", width, view)
		}
	}
}

func TestOnlyAnAgentThatStillNeedsYouRings(t *testing.T) {
	a := idle("api")
	events := []rpc.AgentEvent{{Type: rpc.EventFinished, Agent: a}}
	if dashboard(t, 80, 24, a).alert(events) != nil {
		t.Error("it rang for an agent that has been seen")
	}
	a.NeedsYou = true
	m := dashboard(t, 80, 24, a)
	rang := m.alert(events) != nil
	if m.Quiet = true; !rang || m.alert(events) != nil {
		t.Errorf("it rang: %v; and when quiet: %v", rang, m.alert(events) != nil)
	}
}

func TestTimerWaitsForAnAgeToChange(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 300, time.UTC)
	for age, want := range map[time.Duration]time.Duration{
		5 * time.Second: time.Second, 70 * time.Second: 51 * time.Second, 90 * time.Minute: 30*time.Minute + time.Second,
	} {
		next := nextAge(now.Add(-age), now)
		if got := next.Sub(now).Round(time.Second); got != want {
			t.Errorf("at an age of %v it waits %v, not %v", age, got, want)
		}
	}
	if m := dashboard(t, 80, 24); !m.wakeAt.IsZero() {
		t.Error("an empty dashboard has a timer")
	}
}

func TestEditor(t *testing.T) {
	var e editor
	e.insert("one\r\ntwo thrée ")
	for _, key := range []tea.KeyPressMsg{{Code: 'w', Mod: tea.ModCtrl}, typed('界'), {Code: tea.KeyHome}, {Code: tea.KeyBackspace}, {Code: tea.KeyDelete}, typed('O'), {Code: tea.KeyEnd}} {
		e.press(key)
	}
	if row, column := e.view(display.Style{}, 9); e.String() != "One\ntwo 界" || row != " ↵two 界" || column != 8 {
		t.Errorf("the text is %q, shown as %q with the cursor at %d", e.String(), row, column)
	}
}
