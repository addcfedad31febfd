package copilot

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// pointers mark the option that has the keys. The pinned version draws the first.
const pointers = "❯›➤▸▶"

// mostFooterRows allows for hints that wrap, and for a status line of the user's.
const mostFooterRows = 8

// pane is the conversation's part of the screen, down to its last row with text.
type pane struct {
	rows []screen.Row
	// cursor counts from the pane's left edge.
	cursor screen.Cursor
	// height is that of the whole screen.
	width, height int
}

func read(snapshot *screen.Snapshot) (r aca.Reading) {
	p := paneOf(snapshot)
	if len(p.rows) == 0 || !snapshot.Modes.AltScreen {
		r.Why = "it has not drawn its own screen"
		return r
	}
	if readQuestion(p, 0, &r) {
		return r
	}
	last := len(p.rows) - 1
	for y := last - 1; y >= max(0, last-mostFooterRows); y-- {
		if b, ok := p.boxEndingAt(y, 0); ok {
			// The box may be that of a form.
			if !readQuestion(p, last-y, &r) {
				readPrompt(p, b, &r)
			}
			return r
		}
	}
	for below := 1; below <= min(last, mostFooterRows); below++ {
		if readQuestion(p, below, &r) {
			return r
		}
	}
	r.Why = "no input box stands above a footer"
	return r
}

// readQuestion reads a dialog or a form that has so many rows below it. Either takes the place of the box and the footer.
func readQuestion(p pane, below int, r *aca.Reading) bool {
	p.rows = p.rows[:len(p.rows)-below]
	return readDialog(p, r) || readForm(p, r)
}

// paneOf leaves out the sidebar, whose edge runs from the first row to the last.
func paneOf(snapshot *screen.Snapshot) pane {
	p := pane{rows: snapshot.Rows[:rows.Last(snapshot.Rows)+1], cursor: snapshot.Cursor, width: snapshot.Cols, height: len(snapshot.Rows)}
	if len(p.rows) == 0 {
		return p
	}
	edge := slices.IndexFunc(p.rows[0].Cells, func(cell screen.Cell) bool { return cell.Rune == '│' })
	if edge > 2 && !slices.ContainsFunc(p.rows, func(row screen.Row) bool { return rows.At(row, edge).Rune != '│' }) {
		p.rows, p.width, p.cursor.X = rows.Columns(p.rows, edge+1, p.width), p.width-edge-1, p.cursor.X-edge-1
		p.rows = p.rows[:rows.Last(p.rows)+1]
	}
	return p
}

func readPrompt(p pane, b box, r *aca.Reading) {
	f := readFooter(p.rows[b.bottom+1], p.width)
	r.Model, r.Turn, r.Starting, r.Inserting = f.model, f.working, f.loading, f.inserting
	readAbove(p.rows[:b.top], r)
	r.Text = b.text
	// The box grows to about half of the screen, and then scrolls.
	r.Clipped = b.bottom-b.top-1 >= max(3, (p.height-4)/2)
	switch {
	case b.text == shellPlaceholder && b.beforeCursor == "":
		r.Text, r.Mode = "", aca.ModeShell
	case b.sign == '!' || f.shell || !r.Clipped && strings.HasPrefix(strings.TrimSpace(b.text), "!"):
		r.Mode = aca.ModeShell
	case rows.CommandMode(b.beforeCursor, r.Clipped) == aca.ModeCommand:
		// What follows the cursor is a completion, which may be drawn like typed text.
		r.Text, r.Mode = b.beforeCursor, aca.ModeCommand
	}
	switch {
	case f.elsewhere:
		r.Menu, r.Why = true, "the footer says that the box does not take text"
	case r.Text != "" || r.Mode != aca.ModePrompt || b.bottom-b.top > 2 || b.indented:
		r.Box, r.Why = state.BoxDraft, "the box holds text"
	case f.atRest || r.Turn || r.Starting:
		r.Box, r.Why = state.BoxEmpty, "the box is empty"
	default:
		r.Why = "the footer shows neither a turn nor the hints of a CLI at rest"
	}
}

// readAbove reads the notices between the conversation and the box.
func readAbove(above []screen.Row, r *aca.Reading) {
	// A spinner there starts at the edge, and an entry of the conversation one column further in.
	for _, row := range above[max(0, len(above)-4):] {
		if strings.ContainsRune(spinners, rows.At(row, 0).Rune) {
			r.Turn = true
			if strings.Contains(row.Text, "Compacting") {
				r.Doing = rpc.DoingCompacting
			}
		}
	}
	if entry := lastEntry(above); r.Turn && strings.HasPrefix(entry, "● Request failed") && strings.HasSuffix(entry, "etrying...") {
		r.Doing = rpc.DoingRetrying
	}
}

// lastEntry returns the paragraph before the one that names the directory, less the scrollbar.
func lastEntry(above []screen.Row) string {
	if len(above) == 0 {
		return ""
	}
	paragraphs := rows.Paragraphs(rows.Columns(above, 0, len(above[0].Cells)-1))
	if len(paragraphs) < 2 {
		return ""
	}
	return rows.Line(paragraphs[len(paragraphs)-2])
}
