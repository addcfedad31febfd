package opencode

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentd/aca"
	"agentd/internal/rows"
	"agentd/internal/screen"
	"agentd/internal/state"
	"agentd/rpc"
)

const (
	// bar runs down the left of the box, of dialogs, and of past prompts and tool output.
	bar = '┃'
	// padding is how far text starts from the bar.
	padding = 3
)

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(Ask anything|Run a command)(…|\.\.\.) ".*"$`)
})

func read(s *screen.Snapshot) (r aca.Reading) {
	if !s.Modes.AltScreen || !s.Modes.BracketedPaste {
		r.Why = "OpenCode does not hold the terminal"
		return r
	}
	if readDialog(&r, s) {
		return r
	}
	// Only the box has this lower edge.
	edge := rows.Above(s.Rows, len(s.Rows)-1, func(row screen.Row) bool {
		return strings.HasPrefix(strings.TrimLeft(row.Text, " "), "╹▀▀")
	})
	if edge < 1 {
		r.Why = "no input box is drawn"
		return r
	}
	left := rows.Indent(s.Rows[edge].Text)
	right := left + 1
	for rows.At(s.Rows[edge], right).Rune == '▀' {
		right++
	}
	// A sidebar may share the rows.
	pane := rows.Columns(s.Rows, left, right)
	top := panelTop(pane, edge-1)
	readBox(&r, rows.Columns(pane[top:edge], padding, right), screen.Cursor{
		X: s.Cursor.X - left - padding, Y: s.Cursor.Y - top, Visible: s.Cursor.Visible,
	})
	readWork(&r, pane[:top], pane[edge+1:])
	return r
}

// panelTop returns the first row of the panel that ends in row bottom. A menu that sits on
// the box has the same bar, but less padding.
func panelTop(pane []screen.Row, bottom int) int {
	return 1 + rows.Above(pane, bottom, func(row screen.Row) bool {
		return rows.At(row, 0).Rune != bar || rows.At(row, padding-1).Rune != ' '
	})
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
	text, caption := box[1:gap], box[gap+1]
	shell := strings.HasPrefix(caption.Text, "Shell") && !strings.Contains(caption.Text, "·")
	var modelColour screen.Color
	if r.Model, modelColour = model(caption); gap+2 < len(box) {
		r.Model = "" // wrapped in with the provider's name
	}
	// A picker leaves the box in sight, and takes the cursor to a panel of another colour.
	if !cursor.Visible || cursor.Y < 1 || cursor.Y >= gap || cursor.X < 0 ||
		rows.At(box[gap], cursor.X).BG != rows.At(caption, 0).BG {
		r.Menu, r.Why = true, "the cursor is not in the input box"
		return
	}
	hinted := placeholder().MatchString(rows.Line(text)) && (modelColour == 0 || rows.At(text[0], 0).FG != modelColour)
	r.Box, r.Why = state.BoxDraft, "the input box holds text or is in shell mode"
	if empty := cursor.X == 0 && cursor.Y == 1 && (hinted || len(text) == 1 && text[0].Text == ""); !empty {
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

// model returns the name after the dot, which only its colour sets apart from the provider's.
func model(caption screen.Row) (string, screen.Color) {
	start := 2 + slices.IndexFunc(caption.Cells, func(cell screen.Cell) bool { return cell.Rune == '·' })
	if start < 2 {
		return "", 0
	}
	colour, end := rows.At(caption, start).FG, start
	for end < len(caption.Cells) && (caption.Cells[end].FG == colour || caption.Cells[end].Rune <= ' ') {
		end++
	}
	return rows.Cut(caption, start, end).Text, colour
}

// readWork reads the progress bar under the box, and the mark that closes the last reply.
func readWork(r *aca.Reading, above, below []screen.Row) {
	if len(below) > 0 {
		status := strings.TrimSpace(below[0].Text)
		r.Turn = strings.IndexAny(status, "■⬝") == 0 || strings.HasPrefix(status, "[⋯]")
	}
	paragraphs := rows.Paragraphs(above)
	if len(paragraphs) == 0 {
		return
	}
	mark, closed := strings.CutPrefix(rows.Line(paragraphs[len(paragraphs)-1]), "▣ ")
	switch {
	case closed && r.Turn && strings.HasPrefix(mark, "Compaction ·") && strings.Count(mark, "·") == 1:
		r.Doing = rpc.DoingCompacting
	case closed && !r.Turn && strings.HasSuffix(mark, "· interrupted"):
		r.Ended = rpc.TurnInterrupted
	}
}
