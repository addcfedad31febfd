package codex

import (
	"slices"
	"strings"
	"testing"

	"agentd/aca"
)

func TestCompose(t *testing.T) {
	long := strings.Repeat("x", longPaste)
	for _, c := range []struct {
		text    string
		command bool
		want    []string
	}{
		{"!ls", false, []string{" ", "!ls "}},
		{"\n!" + long, false, []string{" ", "!", long + " "}},
		{"'a.b.PNG'", false, []string{" ", "'a.b.", "PNG' "}},
		{long + ".png", false, []string{" ", long + ".png "}},
		{" /compact\n", true, []string{"/compact "}},
		{"/plan " + long, true, []string{"/plan ", long + " "}},
		{"!" + long, true, []string{"!", long + " "}},
		{strings.Repeat("x", maxPrompt), false, nil},
	} {
		if got, err := compose(c.text, c.command); !slices.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%.20q: got %.20q, %v", c.text, got, err)
		}
	}
}

func TestAnswerSteps(t *testing.T) {
	var (
		approval = recorded(t, "approvals-40x24", "command approval")
		trust    = recorded(t, "trust-80x24", "trust dialog")
		choice   = recorded(t, "questions-40x24", "one question")
		noted    = recorded(t, "questions-40x24", "typing a note")
		cramped  = drawn(strings.Replace(scrolledChoice, "to add notes", "to clear notes", 1))
		refused  = aca.Step{}
	)
	for _, c := range []struct {
		name    string
		reading aca.Reading
		option  int
		text    string
		want    aca.Step
	}{
		{"a digit decides", approval, 2, "", aca.Step{Key: "3", Decides: true}},
		{"also out of sight", drawn(longCommand), 2, "", aca.Step{Key: "3", Decides: true}},
		{"past the end", approval, 3, "", refused},
		{"no note on an approval", approval, 0, "why", refused},
		{"trust moves", trust, 1, "", aca.Step{Key: aca.Down}},
		{"trust takes Enter", trust, 0, "", aca.Step{Key: aca.Enter, Decides: true}},
		{"a note's option comes first", choice, 1, "why", aca.Step{Key: aca.Down}},
		{"then its field", choice, 0, "why", aca.Step{Key: aca.Tab}},
		{"then Enter", noted, 1, "keep it small", aca.Step{Key: aca.Enter, Decides: true}},
		{"a field with no room", cramped, 2, "why", aca.Step{Paste: "why", Key: aca.Enter, Decides: true}},
		{"which would take a digit as text", cramped, 2, "", aca.Step{Key: aca.Enter, Decides: true}},
		{"a person's note is not sent", noted, 1, "", refused},
		{"nor taken for ours", noted, 1, "do not keep it small", refused},
		{"an async question is opened", drawn("? Why?\n\n" + strings.Replace(asyncNotice, "2", "1", 1)), 0, "so", aca.Step{Key: shiftLeft}},
		{"its text is pasted", drawn(asyncText), 0, "so", aca.Step{Paste: "so"}},
	} {
		got, err := answer(c.reading, nil, aca.Answer{Options: []int{c.option}, Text: c.text})
		if got != c.want || (err != nil) != (c.want == refused) {
			t.Errorf("%s: got %+v, %v", c.name, got, err)
		}
	}
}
