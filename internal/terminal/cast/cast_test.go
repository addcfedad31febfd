package cast

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"
)

const head = `{"version": 2, "width": 80, "height": 24}` + "\n"

func TestReadTakesCRLFAndABOM(t *testing.T) {
	text := head + `[0.5, "o", "a\r\n"]` + "\n\n" + `[1, "r", "70x20"]`
	want := &Recording{Cols: 80, Rows: 24, Events: []Event{{0.5, Output, "a\r\n"}, {1, Resize, "70x20"}}}
	for _, variant := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		if got, err := Read(strings.NewReader(variant)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestReadNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"":               "empty",
		"hello":          "line 1: not an asciicast header",
		`{"version": 3}`: "version 3",
		`{"version": 2, "width": 99999, "height": 24}`: "99999x24",
		head + `[1, "o"]`:          "line 2: not an event",
		head + `[1, "o", 5]`:       "line 2: not an event",
		head + `[null, "o", "a"]`:  "line 2: not an event",
		head + `[1, "o", "cut`:     "line 2: not an event",
		head + `[-1, "o", "a"]`:    "before the start",
		head + `[1, "r", "80x-1"]`: "line 2: a terminal of 80x-1",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestWriterKeepsCharactersWhole(t *testing.T) {
	var file bytes.Buffer
	w, err := NewWriter(&file, 80, 24)
	err = errors.Join(err, w.Write(Output, []byte("a\xe6")), w.Write(Input, []byte("k")),
		w.Write(Output, []byte("\x97")), w.Write(Output, []byte("\xa5\x1b")), w.Resize(70, 20))
	recording, readErr := Read(&file)
	if err := errors.Join(err, readErr); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, event := range recording.Events {
		got = append(got, event.Code+":"+event.Data)
	}
	if want := []string{"o:a", "i:k", "o:日\x1b", "r:70x20"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
