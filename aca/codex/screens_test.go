package codex

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/internal/terminal/cast"
	"agentd/internal/terminal/screen"
)

// styles turns the markup of test screens into escape sequences. <c> is the visible cursor.
var styles = strings.NewReplacer(
	"<b>", "\x1b[0;1m", "<f>", "\x1b[0;2m", "<i>", "\x1b[0;3m", "</>", "\x1b[m", "<c>", "\x1b7",
	"<rule>", strings.Repeat("─", 40), "\n", "\x1b[m\r\n",
)

// drawn reads a screen of 40 columns.
func drawn(markup string) aca.Reading {
	term := screen.New(40, 24)
	term.Write([]byte("\x1b[?25l" + styles.Replace(markup)))
	if strings.Contains(markup, "<c>") {
		term.Write([]byte("\x1b8\x1b[?25h"))
	}
	return read(term.Snapshot())
}

// recorded reads the screen at a recording's mark.
func recorded(t *testing.T, name, mark string) aca.Reading {
	t.Helper()
	file, err := os.Open("testdata/" + name + ".cast")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	recording, err := cast.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	term := screen.New(recording.Cols, recording.Rows)
	for _, event := range recording.Events {
		if event.Code == "o" {
			term.Write([]byte(event.Data))
		}
		if event.Code == "m" && strings.Contains(event.Data, `"name": "`+mark+`"`) {
			return read(term.Snapshot())
		}
	}
	t.Fatalf("%s has no mark %q", name, mark)
	return aca.Reading{}
}

// summary names what a reading says, in a few words.
func summary(r aca.Reading) string {
	words := []string{string(r.Box), string(r.Doing), string(r.Ended)}
	for _, flag := range []struct {
		word string
		set  bool
	}{
		{"starting", r.Starting}, {"turn", r.Turn}, {"background", r.Background}, {"menu", r.Menu},
		{"clipped", r.Clipped}, {"question", r.Question != nil},
	} {
		if flag.set {
			words = append(words, flag.word)
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// described writes a question out, with an option a line.
func described(r aca.Reading) string {
	q := r.Question
	if q == nil {
		return "no question"
	}
	flag := func(word string, set bool) string {
		if set {
			return " " + word
		}
		return ""
	}
	text := fmt.Sprintf("%s %q %q%s%s", q.Kind, q.Text, q.Detail, flag("cut", q.Cut), flag("more", r.Dialog.More))
	for _, o := range q.Options {
		text += fmt.Sprintf("\n%s|%s|%s%s%s%s", o.Label, o.Description, o.Takes,
			flag("selected", o.Selected), flag("note", o.Note), flag("refuses", o.Refuses))
	}
	return text
}
