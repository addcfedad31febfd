package opencode

import (
	"slices"
	"strings"
	"unicode"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func read(s *screen.Snapshot) (r aca.Reading) {
	if !s.Modes.AltScreen || !s.Modes.BracketedPaste {
		r.Why = "the CLI does not hold the terminal"
		return r
	}
	r = readCells(s)
	r.Signal = rows.Signal(s.Status)
	return r
}

func readCells(s *screen.Snapshot) (r aca.Reading) {
	r.Why = "no input box is drawn"
	bottom := lowestPanel(s)
	if bottom < 1 {
		return r
	}
	glyph, left := lead(s.Rows[bottom])
	if glyph == corner {
		right := left + 1
		for rows.At(s.Rows[bottom], right).Rune == edge {
			right++
		}
		return readPrompt(s, bottom, left, right)
	}
	// Every other panel ends in a blank row. A transparent box ends in its caption, and its edge is blank.
	right := panelEnd(s, bottom, left)
	if bottom+2 < len(s.Rows) && rows.Cut(s.Rows[bottom], left+1, right).Text != "" && rows.Cut(s.Rows[bottom+1], left, right).Text == "" {
		return readPrompt(s, bottom+1, left, right)
	}
	readDialog(&r, s, bottom, left, right)
	return r
}

// readPrompt reads the box whose lower edge is in that row, and what stands round it. A sidebar may share the rows.
func readPrompt(s *screen.Snapshot, edgeRow, left, right int) (r aca.Reading) {
	pane, inset := rows.Columns(s.Rows, left, right), padding
	if rows.At(pane[edgeRow-1], padding-1).Rune != ' ' {
		inset--
	}
	top := panelTop(pane, edgeRow-1, inset)
	box := rows.Columns(pane[top:edgeRow], inset, right)
	readBox(&r, box, screen.Cursor{X: s.Cursor.X - left - inset, Y: s.Cursor.Y - top, Visible: s.Cursor.Visible})
	if inset < padding {
		r.Model = "" // a narrow caption leaves the agent out and cuts the model short
	}
	r.Turn = showsProgress(rows.Columns(s.Rows[edgeRow+1:], 0, right))
	readRetry(&r, rows.Columns(s.Rows[edgeRow+1:], 0, right))
	readMark(&r, pane[:top])
	return r
}

// readBox reads a blank row, the text, a blank row, and "Agent · model provider", which may wrap.
func readBox(r *aca.Reading, box []screen.Row, cursor screen.Cursor) {
	gap := rows.Above(box, len(box)-1, func(row screen.Row) bool { return row.Text == "" })
	if gap < 2 || box[0].Text != "" {
		r.Menu, r.Why = true, "something covers the input box"
		return
	}
	if gap == len(box)-1 {
		r.Starting, r.Why = true, "the input box names no agent yet"
		return
	}
	text := box[1:gap]
	caption, vim := withoutVimMode(box[gap+1])
	if r.Normal = vim == "NORMAL"; strings.HasPrefix(vim, "V") {
		r.Menu, r.Why = true, "the input box is in Vim's visual mode"
		return
	}
	shell := strings.HasPrefix(caption.Text, shellCaption) && !strings.ContainsRune(caption.Text, dot)
	if gap+2 == len(box) { // otherwise it is wrapped in with the provider's name
		r.Model = model(caption)
	}
	// A picker leaves the box in sight, and takes the cursor to a panel of another colour.
	if !cursor.Visible || cursor.Y < 1 || cursor.Y >= gap || cursor.X < 0 ||
		rows.At(box[gap], cursor.X).BG != rows.At(caption, 0).BG {
		r.Menu, r.Why = true, "the cursor is not in the input box"
		return
	}
	r.Box, r.Why = state.BoxDraft, "the input box holds text or is in shell mode"
	if empty := cursor.X == 0 && cursor.Y == 1 && (len(text) == 1 && text[0].Text == "" || isPlaceholder(text, caption)); !empty {
		const leastRows = 6 // how far the box grows before it scrolls, at least
		r.Text, r.Clipped = strings.Join(rows.Texts(text), "\n"), len(text) >= leastRows
	} else if !shell {
		r.Box, r.Why = state.BoxEmpty, "the input box is empty and has the cursor"
	}
	if shell {
		r.Mode = aca.ModeShell
	} else if strings.HasPrefix(r.Text, "/") {
		r.Mode = rows.CommandMode(r.Text, r.Clipped)
	}
}

// withoutVimMode takes Vim's mode out of a caption, and returns it too.
func withoutVimMode(caption screen.Row) (screen.Row, string) {
	start := modelColumn(caption)
	for _, mode := range vimModes {
		if start >= 0 && rows.At(caption, start).Is(screen.Bold) && rows.Cut(caption, start, start+len(mode)).Text == mode {
			return rows.Cut(caption, start+len(mode), len(caption.Cells)), mode
		}
	}
	return caption, ""
}

// modelColumn returns where the model's name starts in the caption, or -1.
func modelColumn(caption screen.Row) int {
	if x := slices.IndexFunc(caption.Cells, func(cell screen.Cell) bool { return cell.Rune == dot }); x >= 0 {
		return x + 2
	}
	return -1
}

// model returns the name after the dot, which only its colour sets apart from the provider's.
func model(caption screen.Row) string {
	start := modelColumn(caption)
	if start < 0 {
		return ""
	}
	colour, end := rows.At(caption, start).FG, start
	for end < len(caption.Cells) && (caption.Cells[end].FG == colour || caption.Cells[end].Rune <= ' ') {
		end++
	}
	return rows.Cut(caption, start, end).Text
}

// isPlaceholder goes by colour: a draft has the model's, and a placeholder the dot's. The words
// decide only where the caption has no dot, or is still fading in.
func isPlaceholder(text []screen.Row, caption screen.Row) bool {
	first, known := rows.At(text[0], 0), placeholder().MatchString(rows.Line(text))
	start := modelColumn(caption)
	if start < 0 {
		return known
	}
	muted := rows.At(caption, start-2)
	muted.Rune = first.Rune
	return first.FG != rows.At(caption, start).FG && (known || first.Rune != ' ' && first == muted)
}

// showsProgress looks under the box for the progress bar, whatever its glyphs, or for the hint beside it.
func showsProgress(below []screen.Row) bool {
	const shortestBar = 3
	return slices.ContainsFunc(below, func(row screen.Row) bool {
		text := strings.TrimSpace(row.Text)
		glyphs := strings.TrimSuffix(text, strings.TrimLeftFunc(text, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsSymbol(r) }))
		return len([]rune(glyphs)) >= shortestBar || strings.ContainsAny(glyphs, progressCells) || strings.ContainsFunc(glyphs, rows.IsBraille) ||
			strings.HasPrefix(text, stillProgress) || interruptHint().MatchString(text)
	})
}

// readMark reads the line that closes the last reply.
func readMark(r *aca.Reading, above []screen.Row) {
	paragraphs := rows.Paragraphs(above)
	if len(paragraphs) == 0 {
		return
	}
	mark := strings.TrimPrefix(rows.Line(paragraphs[len(paragraphs)-1]), replyMark)
	switch {
	case r.Turn && strings.HasPrefix(mark, compactionMark) && strings.Count(mark, string(dot)) == 1:
		r.Doing = rpc.DoingCompacting
	case !r.Turn && strings.HasSuffix(mark, interruptedMark):
		r.Ended = rpc.TurnInterrupted
	}
}
