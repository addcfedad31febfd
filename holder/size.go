package holder

import (
	"slices"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

const (
	// On a smaller screen a CLI leaves out parts of its box and its dialogs.
	readableCols, readableRows = 40, 24
	// tallRows is the height for a question that does not fit.
	tallRows = 200
	// A CLI has stretchLimit to draw its question anew. One that is still cut must stand for stretchQuiet.
	stretchLimit, stretchQuiet = 2500 * time.Millisecond, 500 * time.Millisecond
	// shrinkAfter keeps the height for a question that follows at once.
	shrinkAfter = time.Second
)

// room is what decides whether a question gets a taller terminal than the window in the lead,
// whose size is in the spec.
type room struct {
	viewers int
	// tall is true while the terminal is stretched for a question, and redrawing until the CLI has followed.
	tall, redrawing bool
}

// readableSize returns the least size from this one up in which a CLI can be read. A program
// that agentd does not know, such as a shell, gets the size as it is.
func readableSize(cli *aca.CLI, cols, rows int) (int, int) {
	if cli == nil || cli.Kind == aca.Generic {
		return cols, rows
	}
	return max(cols, readableCols), max(rows, readableRows)
}

// fit gives the terminal the size that it should have now.
func (h *holder) fit() {
	if h.hasExited() {
		return
	}
	room := &h.watch.questions.room
	cramped := !room.tall && h.needsRoom()
	if cramped && h.watch.current() {
		room.tall, room.redrawing = true, true
		go h.stayTall(time.Now())
	}
	if cramped || room.redrawing {
		// The question is told once it is whole, so that nobody answers a part of it.
		h.watch.view.Question, h.watch.view.Finished = nil, false
	}
	cols, rows := readableSize(h.watch.cli, h.spec.Cols, h.spec.Rows)
	if room.tall {
		rows = max(rows, tallRows)
	}
	if h.watch.reading.Garbled {
		rows++
	}
	if nowCols, nowRows := h.watch.term.Size(); cols != nowCols || rows != nowRows {
		h.watch.resize(cols, rows, time.Now())
		h.pty.resize(cols, rows)
		h.hub.Resized(cols, rows)
	}
}

// needsRoom reports whether a taller screen may show more of the open question. A person
// whose window the CLI fills keeps the CLI's own scrolling of a long diff or plan.
func (h *holder) needsRoom() bool {
	reading := h.watch.reading
	q := reading.Question
	if q == nil || !q.Cut || reading.Dialog.Locked || h.keyboard.taken || !h.watch.questions.takesKeys() {
		return false
	}
	hidesOptions := reading.Dialog.More || len(q.Options) == 0 ||
		slices.ContainsFunc(q.Options, func(option rpc.Option) bool { return option.Label == "" })
	filled := h.watch.questions.room.viewers > 0 && h.spec.Rows >= readableRows
	return h.spec.Rows < tallRows && (hidesOptions || !filled)
}

// stayTall waits for the question to be drawn anew, and then for its end.
func (h *holder) stayTall(since time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	room := &h.watch.questions.room
	isWhole := func(now aca.Reading) bool { return now.Question != nil && !now.Question.Cut }
	for time.Since(since) < stretchLimit && !h.hasExited() {
		changedAt := h.watch.motion.changedAt
		if h.awaitScreen(stretchQuiet, isWhole) || h.watch.motion.changedAt.Equal(changedAt) && h.watch.reading.Question != nil {
			break
		}
	}
	room.redrawing = false
	h.watch.update(time.Now())
	h.publish()

	inUse := func() bool { return h.watch.questions.asking != nil || h.keyboard.taken }
	for h.await(0, func() bool { return !inUse() }) && h.await(shrinkAfter, inUse) {
		continue
	}
	room.tall = false
	h.publish()
}
