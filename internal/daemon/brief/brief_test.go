package brief

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"agentd/rpc"
)

func (w *Work) turn(prompt string, rest ...rpc.LogEntry) {
	w.Add(rpc.LogEntry{Role: rpc.RoleUser, Text: prompt, Opens: true})
	for _, entry := range rest {
		w.Add(entry)
	}
}

func reply(text string) rpc.LogEntry { return rpc.LogEntry{Role: rpc.RoleAgent, Text: text} }

var limited = rpc.LogEntry{Role: rpc.RoleNote, Note: rpc.NoteFailed, Text: "Failed: usage limit"}

func wantInOrder(t *testing.T, brief string, parts ...string) {
	t.Helper()
	rest := brief
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing, or out of order, in:\n%s", part, brief)
		}
	}
}

func TestABriefTellsTheWork(t *testing.T) {
	var w Work
	w.turn("add a login", rpc.LogEntry{Role: rpc.RoleTool, Tool: "Write", Text: "login.go", Writes: []string{"login.go"}}, reply("It is there."))
	w.turn("use bcrypt", reply("Done."))
	w.turn("now test it", rpc.LogEntry{Role: rpc.RoleTool, Tool: "Edit", Text: "x.go", Writes: []string{"x.go"}, Failed: true}, limited)
	w.turn("go on", limited)
	w.Leave(true, "")
	wantInOrder(t, w.Write(Facts{CLI: "Some CLI", Name: "api", Transcript: "/s/1.jsonl", Files: w.Written(), Queued: 2, Note: "be brief"}),
		"Some CLI", "first request", "add a login", "Later instructions", "use bcrypt", "replies", "It is there.", "Done.", "Files changed\n- login.go\n\n",
		"usage limit", "had not completed", "now test it", "go on", "tool calls\n- Edit: x.go (failed", "agentd log api", "/s/1.jsonl",
		"Finish what is unfinished", "will follow", "be brief")
}

func TestBriefsDoNotNest(t *testing.T) {
	var w Work
	w.turn("add a login", limited)
	w.Leave(true, "")
	first := w.Write(Facts{Note: "use bcrypt"})
	w.Instruct("use bcrypt")
	w.turn(first, limited)
	w.turn(first, reply("The login is there."))
	w.Leave(false, "")
	second := w.Write(Facts{})
	wantInOrder(t, second, "first request", "add a login", "Later instructions", "use bcrypt", "The login is there.", "was complete")
	if strings.Count(second, openingWords) != 1 || strings.Contains(second, "Unfinished") {
		t.Errorf("the second brief is:\n%s", second)
	}

	// The next agent's conversation is one that a person began anew.
	w.turn("something else", reply("Yes."))
	w.Leave(false, "")
	if third := w.Write(Facts{}); strings.Contains(third, "login") {
		t.Errorf("the third brief is:\n%s", third)
	}
}

func TestARequestWithNoAnswerIsUnfinished(t *testing.T) {
	var w Work
	w.turn("add a login", reply("It is there."))
	w.turn("now test it")
	w.Leave(false, "")
	wantInOrder(t, w.Write(Facts{}), "had not completed", "now test it")
}

func TestALongConversationKeepsItsEnds(t *testing.T) {
	var w Work
	var files []string
	for i := range 3000 {
		text := fmt.Sprintf("start-%d. %s end-%[1]d.", i, strings.Repeat("字", i%7*2000))
		w.turn("asked "+text, reply("said "+text))
		files = append(files, fmt.Sprintf("file-%d", i))
	}
	w.Leave(true, "")
	brief := w.Write(Facts{Files: files})
	wantInOrder(t, brief, "asked start-0.", "left out", "asked start-2998.", "end-2998.", "said start-2999.", "file-2999", "asked start-2999.", "end-2999.")
	if len(brief) > MaxBytes || len(brief) < MaxBytes*9/10 {
		t.Errorf("it has %d bytes", len(brief))
	}
}

func FuzzABriefFits(f *testing.F) {
	f.Add("é", uint16(9000), uint8(200), uint16(MaxNoteBytes))
	f.Add("x", uint16(239), uint8(255), uint16(0))
	f.Fuzz(func(t *testing.T, word string, times uint16, turns uint8, noteBytes uint16) {
		text := strings.Repeat(shorten(strings.ToValidUTF8(word, "?"), 16), int(times))
		var w Work
		facts := Facts{CLI: text, Name: text, Transcript: text, Queued: 1, Note: strings.Repeat("n", min(int(noteBytes), MaxNoteBytes))}
		for range turns {
			w.turn(text, reply(text), rpc.LogEntry{Role: rpc.RoleTool, Tool: "t", Text: text})
			facts.Files = append(facts.Files, text)
		}
		w.Add(rpc.LogEntry{Role: rpc.RoleNote, Note: rpc.NoteFailed, Text: text})
		w.Leave(true, "")
		if brief := w.Write(facts); len(brief) > MaxBytes || !utf8.ValidString(brief) || !strings.Contains(brief, facts.Note) {
			t.Errorf("it has %d bytes:\n%s", len(brief), brief)
		}
	})
}
