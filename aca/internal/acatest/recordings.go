// Package acatest checks a CLI's parser against recordings.
package acatest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/terminal/cast"
	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

// mark is the true state at one moment of a recording. What it leaves out is not checked.
type mark struct {
	Name     string
	Activity rpc.Activity
	Ready    *bool
	Draft    *bool
	Model    string
	Doing    rpc.Doing
	// Failure holds the start of the CLI's words.
	Failure  string
	GoesOn   *bool
	Question struct {
		Kind rpc.QuestionKind
		// Options holds the start of each label.
		Options []string
		// Grants holds what each option grants, which is empty for one that says no.
		Grants []rpc.Grant
	}
}

// CheckRecordings replays each testdata/*.cast and compares the state at each of its marks.
// It also replays each with the look that the CLI has on macOS.
// Disputed lists the marks, as "FILE: NAME", that are known to be mislabelled.
func CheckRecordings(t *testing.T, cli *aca.CLI, disputed ...string) {
	t.Helper()
	for _, path := range recordings(t) {
		t.Run(filepath.Base(path), func(t *testing.T) { checkRecording(t, cli, path, disputed) })
	}
}

func recordings(t *testing.T) []string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.cast")
	if len(paths) == 0 {
		t.Fatal("testdata holds no recordings")
	}
	return paths
}

func readRecording(t *testing.T, path string) *cast.Recording {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	recording, err := cast.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	return recording
}

func checkRecording(t *testing.T, cli *aca.CLI, path string, disputed []string) {
	recording := readRecording(t, path)
	moments := holder.Replay(recording, rows.WithShapes(cli))
	checkOnMacOS(t, cli, recording, moments)
	marks := 0
	for _, event := range recording.Events {
		if event.Code != "m" {
			continue
		}
		marks++
		var want mark
		if err := json.Unmarshal([]byte(event.Data), &want); err != nil {
			t.Fatalf("the mark at %.2fs: %v", event.At, err)
		}
		for len(moments) > 1 && moments[1].T <= event.At {
			moments = moments[1:]
		}
		wrong := want.wrongFields(moments[0])
		if len(wrong) > 0 && !slices.Contains(disputed, filepath.Base(path)+": "+want.Name) {
			got, _ := json.Marshal(moments[0])
			t.Errorf("at %.2fs, wrong %s\nwant %s\ngot  %s", event.At, strings.Join(wrong, ", "), event.Data, got)
		}
	}
	if marks == 0 {
		t.Error("the recording has no marks, so it checks nothing")
	}
}

func (m *mark) wrongFields(got holder.Moment) (wrong []string) {
	check := func(field string, right bool) {
		if !right {
			wrong = append(wrong, field)
		}
	}
	var question rpc.Question
	if got.Question != nil {
		question = *got.Question
	}
	sameLabel := func(want string, option rpc.Option) bool { return startsWith(option.Label, want) }
	check("activity", m.Activity == "" || m.Activity == got.Activity)
	check("ready", m.Ready == nil || *m.Ready == got.Ready)
	check("draft", m.Draft == nil || *m.Draft == got.Draft)
	check("doing", m.Doing == "" || m.Doing == got.Doing)
	check("failure", startsWith(got.Failure, m.Failure))
	check("goesOn", m.GoesOn == nil || *m.GoesOn == got.GoesOn)
	check("model", startsWith(got.Model, m.Model))
	check("question kind", m.Question.Kind == "" || m.Question.Kind == question.Kind)
	check("options", m.Question.Options == nil || slices.EqualFunc(m.Question.Options, question.Options, sameLabel))
	sameGrant := func(want rpc.Grant, option rpc.Option) bool { return option.Grants == want }
	check("grants", m.Question.Grants == nil || slices.EqualFunc(m.Question.Grants, question.Options, sameGrant))
	return wrong
}

func startsWith(text, start string) bool {
	spaced := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	return strings.HasPrefix(spaced(text), strings.TrimRight(spaced(start), "…"))
}
