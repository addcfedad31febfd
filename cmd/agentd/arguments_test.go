package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/rpc"
)

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90": 90 * time.Second, "90s": 90 * time.Second, "2M": 2 * time.Minute, "0.5": time.Second / 2, "0": 0, "2d": 48 * time.Hour,
	} {
		var flag durationFlag
		if err := flag.Set(text); err != nil || flag.Duration != want {
			t.Errorf("%s gave %v, %v", text, flag.Duration, err)
		}
	}
	for _, text := range []string{"", "soon", "-1", "NaN", "inf", "1e99", "999999d", "1h2d"} {
		var flag durationFlag
		if flag.Set(text) == nil {
			t.Errorf("%q gave %v", text, flag.Duration)
		}
	}
}

func TestOptionNumbers(t *testing.T) {
	q := &rpc.Question{Options: []rpc.Option{{Label: "Yes"}, {Label: "Yes, and don’t ask again"}, {Label: "No"}, {Label: "2 spaces"}, {Label: "8080"}, {Label: "2"}}}
	for word, want := range map[string][]int{"2": {2}, "1,3": {1, 3}, "YES": {1}, "yes, and don't": {2}, "n": {3}, "2 s": {4}, "8080": {5}, "80": {80}} {
		if got, err := optionNumbers(q, []string{word}); !slices.Equal(got, want) {
			t.Errorf("%q gave %v, %v; want %v", word, got, err, want)
		}
	}
	for word, want := range map[string]string{"y": "ambiguous", "maybe": "no option", "": "no option"} {
		if got, err := optionNumbers(q, []string{word}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, %v; want %s", word, got, err, want)
		}
	}
}

func TestJSONHoldsNoControls(t *testing.T) {
	var out strings.Builder
	if err := writeJSON(&out, "<é\x1b\x7f\u009b>"); err != nil || out.String() != `"<é\u001b\u007f\u009b>"`+"\n" {
		t.Fatalf("got %q, %v", out.String(), err)
	}
}
