package holder

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/cast"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// toy reads its state from the first row: "box", "mute", "draft", "turn", "panic", "trust" or "ask TEXT".
var toy = &aca.CLI{Kind: "toy", Read: func(s *screen.Snapshot) (r aca.Reading) {
	word, text, _ := strings.Cut(s.Rows[0].Text, " ")
	r.Signal = state.Signal(s.Status.State)
	switch word {
	case "panic":
		panic("secret screen text")
	case "box", "mute":
		r.Box, r.Mute = state.BoxEmpty, word == "mute"
	case "draft":
		r.Box = state.BoxDraft
	case "trust":
		r.Question = &rpc.Question{Kind: rpc.QuestionTrust, Text: "Trust it?"}
	case "turn":
		r.Turn = true
	case "ask":
		r.Question = &rpc.Question{Kind: rpc.QuestionApproval, Text: text, Options: []rpc.Option{
			{Label: "Yes", Selected: s.Rows[1].Text == ""}, {Label: "No", Selected: s.Rows[1].Text != ""},
		}}
	}
	return r
}}

func draw(at float64, text string) cast.Event {
	return cast.Event{At: at, Code: "o", Data: "\x1b[2J\x1b[H" + strings.ReplaceAll(text, "\n", "\r\n")}
}

func report(at float64, word string) cast.Event {
	return cast.Event{At: at, Code: "o", Data: "\x1b]7501;state=" + word + "\x1b\\"}
}

func key(at float64, keys string) cast.Event { return cast.Event{At: at, Code: "i", Data: keys} }

func replayed(events ...cast.Event) func(at float64) Moment {
	moments := Replay(&cast.Recording{Cols: 40, Rows: 5, Events: events}, toy)
	return func(at float64) (last Moment) {
		for _, moment := range moments {
			if moment.T <= at {
				last = moment
			}
		}
		return last
	}
}

func TestAPanicReadsUnknownUntilTheNextScreen(t *testing.T) {
	at := replayed(draw(1, "box"), draw(2, "panic"), draw(3, "box"))
	if !at(1.5).Ready || !at(3.5).Ready {
		t.Errorf("not ready around the panic: %+v, %+v", at(1.5), at(3.5))
	}
	if got := at(2.5); got.Ready || got.Activity != rpc.ActivityUnknown || !strings.Contains(got.Why, "panicked") || strings.Contains(got.Why, "secret") {
		t.Errorf("in the panic: %+v", got)
	}
}

func TestADialogDoesNotSplitItsTurn(t *testing.T) {
	now := time.Now()
	w := newWatch(40, 5, toy, "q", now)
	for _, text := range []string{"box", "turn", "ask it", "turn", "box", "ask it", "turn"} {
		now = now.Add(time.Second)
		w.output([]byte("\x1b[?2026h"+draw(0, text).Data+"\x1b[?2026l"), now)
	}
	if w.turns != 2 {
		t.Errorf("counted %d turns, want 2", w.turns)
	}
}

func TestAScreenIsNotStillWhileTheCLIWorksOnWhatLeftItsBox(t *testing.T) {
	for _, c := range []struct {
		screens          string
		busyFor, stillIn time.Duration
	}{
		{"draft box", 0, state.StillFor},
		{"draft box", 39 * time.Second, 40 * time.Second},
		{"draft box", time.Hour, takingFor},
		{"draft box turn box", time.Hour, state.StillFor},
		{"box", time.Hour, state.StillFor},
	} {
		start := time.Now()
		w := newWatch(40, 5, toy, "q", start)
		w.busy = func() bool { return w.now.Sub(start) < c.busyFor }
		for text := range strings.FieldsSeq(c.screens) {
			w.output([]byte("\x1b[?2026h"+draw(0, text).Data+"\x1b[?2026l"), start)
		}
		for !w.view.Still && !w.due().IsZero() {
			w.tick(w.due())
		}
		if got := w.now.Sub(start); !w.view.Still || got != c.stillIn {
			t.Errorf("%+v: still is %v after %v", c, w.view.Still, got)
		}
	}
}

func TestATrustDialogThatIsDrawnAgainKeepsItsID(t *testing.T) {
	at := replayed(draw(1, "trust"), draw(2, ""), draw(3, "trust"), key(4, "\r"), draw(4.1, ""), draw(4.2, "trust"))
	first, again, afterKey := at(1.5).Question.ID, at(3.5).Question.ID, at(4.5).Question.ID
	if first != again || again == afterKey {
		t.Errorf("the ids are %s, %s and, after a key, %s", first, again, afterKey)
	}
}

func TestOnlyAFinishedFrameIsReady(t *testing.T) {
	at := replayed(cast.Event{At: 1, Code: "o", Data: "\x1b[?2026hbox"}, cast.Event{At: 2, Code: "o", Data: "\x1b[?2026l"})
	if got := at(1.051); got.Ready || got.Activity != rpc.ActivityIdle {
		t.Errorf("50 ms into an open frame: %+v", got)
	}
	if !at(2).Ready {
		t.Errorf("at the frame's end: %+v", at(2))
	}
}

func TestOutputThatNeverPausesIsStillRead(t *testing.T) {
	var events []cast.Event
	for ms := range 200 {
		events = append(events, draw(1+float64(ms)/1000, "ask it"))
	}
	if got := replayed(events...)(1.051); got.Activity != rpc.ActivityWaiting {
		t.Errorf("got %+v", got)
	}
}

func TestMotionDecidesOnAMuteScreen(t *testing.T) {
	at := replayed(draw(1, "mute"), draw(5, "mute\na"), draw(5.5, "mute\nb"), draw(6.4, "mute\nc"),
		key(10, "x"), draw(10.01, "mute\nx"), key(10.3, "y"), draw(10.31, "mute\nxy"))
	for when, want := range map[float64]rpc.Activity{4: "idle", 5.6: "working", 7.5: "working", 9: "idle", 10.5: "idle"} {
		if got := at(when); got.Activity != want {
			t.Errorf("at %v: %+v, want %s", when, got, want)
		}
	}
	if at(5.1).Ready || !at(9).Ready {
		t.Errorf("ready must wait for stillness: %+v, %+v", at(5.1), at(9))
	}
}

func TestQuestionIDs(t *testing.T) {
	resize := cast.Event{At: 2, Code: "r", Data: "30x5"}
	cases := map[string]struct {
		between []cast.Event
		same    bool
	}{
		"a redraw":                        {[]cast.Event{draw(2, "ask it")}, true},
		"a moved cursor":                  {[]cast.Event{key(2, aca.Down), draw(2.1, "ask it\nmoved")}, true},
		"a resize that blanks the screen": {[]cast.Event{resize, draw(2.1, ""), draw(2.3, "ask it")}, true},
		"a long time too small, blocked":  {[]cast.Event{report(1.9, "blocked"), resize, draw(2.1, ""), draw(9, "x"), draw(10, "ask it")}, true},
		"a key while it is out of sight":  {[]cast.Event{resize, draw(2.1, ""), key(2.2, "1"), draw(2.3, "ask it")}, false},
		"the signal after the dialog":     {[]cast.Event{report(2, "blocked")}, true},
		"other words":                     {[]cast.Event{draw(2, "ask that")}, false},
		"other words in a resize":         {[]cast.Event{resize, draw(2.1, "ask that")}, false},
		"a screen without it":             {[]cast.Event{draw(2, "box"), draw(2.1, "ask it")}, false},
		"a key that may have answered":    {[]cast.Event{key(2, "1"), draw(2.1, "ask it")}, false},
		"a second blocked signal":         {[]cast.Event{report(2, "blocked"), report(3, "working"), report(3, "blocked")}, false},
	}
	for name, c := range cases {
		at := replayed(append([]cast.Event{draw(1, "ask it")}, c.between...)...)
		if before, after := at(1.5).Question.ID, at(20).Question.ID; (before == after) != c.same {
			t.Errorf("%s: the id went from %s to %s", name, before, after)
		}
	}
}

func TestATurnBetweenTwoLooksIsCounted(t *testing.T) {
	start := time.Unix(1, 0)
	w := newWatch(40, 5, toy, "q", start)
	w.output([]byte("box"+report(0, "working").Data+report(0, "done").Data), start)
	w.tick(w.due())
	if w.turns != 1 || !w.verdict().Ready {
		t.Errorf("%d turns, %+v", w.turns, w.verdict())
	}
}

func TestOnlyOurTextFillsTheBox(t *testing.T) {
	ours := pasted{input: &aca.Input{PasteLabel: regexp.MustCompile(`\[Pasted\d+\]`)}, squeezed: aca.Squeeze("one two\tthree")}
	cases := []struct {
		box     string
		clipped bool
		want    bool
	}{
		{"one two\n    three ", false, true},
		{"one two", false, false},
		{"mine one two three", false, false},
		{"one two three mine", false, false},
		{"two three", false, false},
		{"two three", true, true},
		{"two three mine", true, false},
		{"[Pasted 1]", false, true},
		{"one [Pasted\n1] three", false, true},
		{"mine [Pasted 1]", false, false},
		{"[Pasted 1] mine", false, false},
		{"", true, false},
	}
	for _, c := range cases {
		if got := ours.fills(aca.Reading{Screen: state.Screen{Box: state.BoxDraft}, Text: c.box, Clipped: c.clipped}); got != c.want {
			t.Errorf("%q, clipped %v: got %v", c.box, c.clipped, got)
		}
	}
}

func TestInteractiveShells(t *testing.T) {
	for command, want := range map[string]bool{
		"bash": true, "-zsh": true, "/bin/sh -i": true, "bash --norc -l": true, "bash --rcfile x": true, "bash -o vi": true,
		"bash -c x": false, "bash -lc x": false, "sh script": false, "fish --command x": false, "python3": false,
	} {
		if got := isInteractiveShell(strings.Fields(command)); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
