package acatest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/internal/conversation"
	"agentd/rpc"
)

// Tie is an approval with some calls pending, in a folder where main.go and sub/main.go hold the lines one and two.
type Tie struct {
	// Text and Detail are the question's. CWD stands for the folder.
	Text, Detail string
	// Calls has words such as main.go:one:1 for an edit, or what another call is doing.
	Calls string
	// Want is the file of the diff and its new words, or empty for no diff.
	Want string
}

// CheckTies checks which diff each approval gets.
func CheckTies(t *testing.T, subject func(*rpc.Question) aca.Subject, ties []Tie) {
	t.Helper()
	cwd := t.TempDir()
	if err := os.Mkdir(cwd+"/sub", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"main.go", "sub/main.go"} {
		if err := os.WriteFile(filepath.Join(cwd, path), []byte("one\ntwo\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, tie := range ties {
		session := &aca.Session{Cwd: cwd}
		for word := range strings.FieldsSeq(tie.Calls) {
			call := aca.Call{Doing: rpc.Doing(word), Subject: subject}
			if edit := strings.Split(word, ":"); len(edit) == 3 {
				call.Doing, call.Edits = rpc.DoingWriting, entry.Replace(edit[0], entry.Replacement{Old: edit[1], New: edit[2]})
			}
			session.Calls = append(session.Calls, call)
		}
		question := &rpc.Question{Kind: rpc.QuestionApproval, Text: tie.Text, Detail: strings.ReplaceAll(tie.Detail, "CWD", cwd)}
		got := ""
		for _, diff := range conversation.Tie(session, question).Diff {
			got += strings.Join(strings.Fields(strings.TrimPrefix(diff.Path, cwd+"/")+" "+diff.After), " ")
		}
		if got != tie.Want {
			t.Errorf("%+v: the diff is %q", tie, got)
		}
	}
}
