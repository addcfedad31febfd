package holder

import (
	"testing"
	"time"

	"agentd/aca"
	"agentd/internal/terminal/screen"
)

// cutWhenShort is the toy CLI, whose questions fit only in a stretched terminal.
func cutWhenShort() *aca.CLI {
	cli := *toy
	cli.Read = func(s *screen.Snapshot) aca.Reading {
		reading := toy.Read(s)
		if reading.Question != nil {
			reading.Question.Cut = len(s.Rows) < tallRows
		}
		return reading
	}
	cli.Input.Answer = func(aca.Reading, *screen.Snapshot, aca.Answer) (aca.Step, error) { return aca.Step{Key: "1"}, nil }
	return &cli
}

func TestACutQuestionIsNotToldFromAnUnfinishedFrame(t *testing.T) {
	h := echoing(t, cutWhenShort())
	const frameStart, frameEnd = "\x1b[?2026h", "\x1b[?2026l"
	h.output([]byte(frameStart + "\x1b[2J\x1b[Hask Sure?"))
	h.await(time.Minute, func() bool { return h.watch.reading.Question != nil })
	if q := h.report.View.Question; q != nil {
		t.Errorf("it was told as %+v", q)
	}
	h.output([]byte(frameEnd))
	h.await(time.Minute, func() bool { return h.report.View.Question != nil })
	if q := h.report.View.Question; q == nil || q.Cut {
		t.Errorf("got %+v, want it whole", q)
	}
}

func TestAQuestionStaysOpenWhileTheTerminalIsStretchedForIt(t *testing.T) {
	h := echoing(t, cutWhenShort())
	h.spec.Rows, h.watch.questions.room.viewers = readableRows, 1
	h.personTypes([]byte("ask Sure?\n"))
	h.awaitScreen(time.Minute, func(now aca.Reading) bool { return now.Question != nil })
	id := h.report.View.Question.ID
	h.watch.questions.room.viewers = 0
	h.publish()
	if !h.watch.questions.room.redrawing {
		t.Fatal("the terminal was not stretched when its viewer left")
	}
	if _, err := h.stillOpen(id); err != nil {
		t.Error(err)
	}
}
