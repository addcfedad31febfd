package state

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentd/rpc"
)

func TestMerge(t *testing.T) {
	start := time.Unix(100, 0)
	running := Transcript{Turn: rpc.TurnRunning, StartedAt: start, Doing: rpc.DoingReading}
	seen := func(s Screen) View { return View{Screen: s, Finished: true} }
	empty := Screen{Box: BoxEmpty}
	signalled := func(signal Signal, at time.Time) View {
		return View{Screen: Screen{Box: BoxEmpty, Signal: signal}, Finished: true, SignalAt: at}
	}
	cases := []struct {
		name     string
		evidence Evidence
		activity rpc.Activity
		doing    rpc.Doing
		heldBy   rpc.Hold
	}{
		{"nothing is known", Evidence{}, "unknown", "", "unknown"},
		{"an empty box", Evidence{View: seen(empty)}, "idle", "", ""},
		{"an empty box in an unfinished frame", Evidence{View: View{Screen: empty}}, "idle", "", "unknown"},
		{"a draft", Evidence{View: seen(Screen{Box: BoxDraft})}, "idle", "", "draft"},
		{"a draft in a turn", Evidence{View: seen(Screen{Box: BoxDraft, Turn: true})}, "working", "thinking", "turn"},
		{"a menu over the box", Evidence{View: seen(Screen{Box: BoxEmpty, Menu: true})}, "unknown", "", "unknown"},
		{"a box drawn before input is taken", Evidence{View: seen(Screen{Box: BoxEmpty, Starting: true})}, "unknown", "", "starting"},
		{"a question at startup", Evidence{Process: "starting", View: seen(Screen{Question: &rpc.Question{}})}, "waiting", "", "question"},
		{"a dead screen", Evidence{Process: "exited", View: seen(empty)}, "unknown", "", "exited"},
		{"a shell", Evidence{Process: "shell", View: seen(empty)}, "unknown", "", "shell"},
		{"blocked before the dialog is drawn", Evidence{View: signalled(SignalBlocked, start)}, "waiting", "", "question"},
		{"a working signal over an idle screen", Evidence{View: signalled(SignalWorking, start)}, "working", "thinking", "turn"},
		{"a working signal for background work", Evidence{View: seen(Screen{Box: BoxEmpty, Signal: SignalWorking, Background: true})}, "working", "background", ""},
		{"a turn beside background work", Evidence{View: seen(Screen{Box: BoxEmpty, Turn: true, Background: true})}, "working", "thinking", "turn"},
		{"motion on a mute screen", Evidence{View: View{Screen: Screen{Box: BoxDraft, Mute: true}, Moving: true}}, "working", "thinking", "turn"},
		{"motion where the words are clear", Evidence{View: View{Screen: empty, Finished: true, Moving: true}}, "idle", "", ""},
		{"a running transcript", Evidence{View: seen(empty), Transcript: running}, "working", "reading", "turn"},
		{"it yields to a later done", Evidence{View: signalled(SignalDone, start.Add(time.Second)), Transcript: running}, "idle", "", ""},
		{"but not to an earlier one", Evidence{View: signalled(SignalDone, start.Add(-time.Second)), Transcript: running}, "working", "reading", "turn"},
		{"it yields to a still screen that would show a turn", Evidence{View: View{Screen: empty, Finished: true, Still: true}, Transcript: running, ShowsTurns: true}, "idle", "", ""},
		{"but not to one that might not", Evidence{View: View{Screen: empty, Finished: true, Still: true}, Transcript: running}, "working", "reading", "turn"},
		{"compacting outranks the tool", Evidence{View: seen(Screen{Turn: true, Doing: rpc.DoingCompacting}), Transcript: running}, "working", "compacting", "turn"},
	}
	for _, c := range cases {
		got := Merge(c.evidence)
		if got.Activity != c.activity || got.Doing != c.doing || got.HeldBy != c.heldBy || got.Ready != (c.heldBy == "") {
			t.Errorf("%s: got %+v, want %s, doing %q, held by %q", c.name, got, c.activity, c.doing, c.heldBy)
		}
	}
}

func anyEvidence(t *rapid.T) Evidence {
	flag := func(name string) bool { return rapid.Bool().Draw(t, name) }
	moment := func(name string) time.Time { return time.Unix(rapid.Int64Range(1, 3).Draw(t, name), 0) }
	e := Evidence{
		Process: rapid.SampledFrom([]rpc.Process{"starting", "running", "running", "shell", "exited"}).Draw(t, "process"),
		View: View{
			Screen: Screen{
				Box:      rapid.SampledFrom([]Box{BoxEmpty, BoxAbsent, BoxDraft}).Draw(t, "box"),
				Signal:   rapid.SampledFrom([]Signal{"", "idle", "working", "blocked", "done", "error"}).Draw(t, "signal"),
				Starting: flag("starting"), Turn: flag("turn"), Background: flag("background"), Menu: flag("menu"), Mute: flag("mute"),
			},
			Finished: !flag("torn"), Moving: flag("moving"), Still: flag("still"), SignalAt: moment("signalAt"),
		},
		Transcript: Transcript{
			Turn:      rapid.SampledFrom([]rpc.Turn{"none", "running", "completed", "interrupted", "error"}).Draw(t, "recorded"),
			StartedAt: moment("startedAt"),
		},
		ShowsTurns: flag("showsTurns"),
	}
	if flag("question") {
		e.View.Question = &rpc.Question{}
	}
	return e
}

func TestNoEvidenceMakesAnUnsafeScreenReady(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := anyEvidence(t)
		got, view := Merge(e), e.View
		safe := e.Process == rpc.ProcessRunning && view.Box == BoxEmpty && view.Finished &&
			!view.Menu && !view.Starting && view.Question == nil && view.Signal != SignalBlocked
		switch {
		case got.ReadyInTurn != safe:
			t.Fatalf("ReadyInTurn is %v", got.ReadyInTurn)
		case got.Ready && (!safe || view.Turn || got.InTurn):
			t.Fatalf("ready: %+v", got)
		case got.Ready != (got.HeldBy == "") || got.Why == "":
			t.Fatalf("ready, the hold and the reason disagree: %+v", got)
		}
		e.Transcript, e.View.Moving = Transcript{}, false
		if got.Ready && !Merge(e).Ready {
			t.Fatal("the transcript or motion granted ready")
		}
	})
}
