package display

import (
	"strings"
	"testing"
	"time"

	"agentd/rpc"
)

func TestNoControlReachesTheTerminal(t *testing.T) {
	const text = "a\x1b]0;x\a\r\b\x7f\u009b\x9b\u202ez"
	q := &rpc.Question{ID: text, Kind: text, Text: text, Detail: text, HeldBy: text, Options: []rpc.Option{{Label: text, Description: text}}}
	a := rpc.Agent{
		ID: text, Name: text, Kind: text, Cwd: text, Branch: text, Title: text, Model: text, Warning: text, Managed: true,
		Activity: text, Doing: text, Turn: text, HeldBy: text, Question: q, Transcript: &rpc.Transcript{Path: text},
	}
	m := rpc.Message{ID: text, Text: text, Status: text, Reason: text}
	var s Style
	for _, out := range []string{
		s.Agents([]rpc.Agent{a}, time.Now()), s.Agent(&a, time.Now()), s.Summary(&a), s.Removal(&a),
		s.Question(text, q), s.Messages([]rpc.Message{m}, time.Now()), s.Receipt(&m),
	} {
		if strings.ContainsAny(out, "\x1b\a\r\b\x7f\u009b\u202e") || strings.Contains(out, "\x9b\x9b") || !strings.Contains(out, "a␛]0;x␇") {
			t.Errorf("unsafe, or the text is lost: %q", out)
		}
	}
}

func TestTable(t *testing.T) {
	columns := []Column{{Title: "NAME"}, {Title: "NONE"}, {Title: "TEXT", Flexible: true}}
	rows := [][]Cell{{{"日本語", Red}, {}, {Text: "one\ntwo three four five"}}, {{Text: "é"}, {}, {}}}
	for style, want := range map[Style]string{
		{}:                        "NAME    NONE  TEXT\n日本語  -     one two three four five\né       -     -\n",
		{Width: 22}:               "NAME    TEXT\n日本語  one two three…\né\n",
		{Width: 14}:               "NAME    TEXT\n日本語  one t…\né\n",
		{Width: 80, Colors: true}: "\x1b[2mNAME\x1b[0m    \x1b[2mTEXT\x1b[0m\n\x1b[31m日本語\x1b[0m  one two three four five\né\n",
	} {
		if got := style.Table(columns, rows); got != want {
			t.Errorf("%+v gave\n%q, want\n%q", style, got, want)
		}
	}
}

func TestState(t *testing.T) {
	for want, agent := range map[string]rpc.Agent{
		"exited":   {Process: rpc.ProcessExited, Activity: rpc.ActivityUnknown, Unseen: true},
		"waiting":  {Process: rpc.ProcessStarting, Activity: rpc.ActivityWaiting},
		"starting": {Process: rpc.ProcessStarting, Activity: rpc.ActivityUnknown},
		"working":  {Activity: rpc.ActivityWorking, Unseen: true},
		"unknown":  {Activity: rpc.ActivityUnknown, Unseen: true},
		"done":     {Activity: rpc.ActivityIdle, Unseen: true, Turn: rpc.TurnCompleted},
		"failed":   {Activity: rpc.ActivityIdle, Unseen: true, Turn: rpc.TurnError},
		"idle":     {Activity: rpc.ActivityIdle, Turn: rpc.TurnError},
	} {
		if got := State(&agent).Text; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestShortForms(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	now := time.Now()
	for _, c := range [][2]string{
		{Age(time.Time{}, now), ""}, {Age(now.Add(time.Hour), now), "0s"}, {Age(now.Add(-119*time.Second), now), "1m"},
		{Age(now.Add(-47*time.Hour), now), "47h"}, {Age(now.Add(-72*time.Hour), now), "3d"},
		{Path("/home/me/api"), "~/api"}, {Path("/home/mel"), "/home/mel"},
		{Context(&rpc.Context{Used: 51_000, Limit: 200_000}), "26%"}, {Context(&rpc.Context{Used: 12_600}), "13k"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
