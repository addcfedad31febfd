package copilot

import (
	"strings"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

const shellPlaceholder = "Execute shell command"

// box is a text field: the prompt's, or one in a form.
type box struct {
	// top and bottom are the rows of its edges.
	top, bottom int
	sign        rune
	// text is all that it shows, and beforeCursor the part up to the cursor, if that is inside.
	text, beforeCursor string
	// indented is true if the cursor is past the first column of text, as behind a space.
	indented bool
}

// boxEndingAt reads the field whose lower edge is on that row and starts at that column. A terminal
// with true colours gets edges of half blocks, and any other gets rules.
func (p pane) boxEndingAt(bottom, left int) (b box, ok bool) {
	upper, signs, textAt := '─', "❯!", left+2
	switch corner := rows.At(p.rows[bottom], left).Rune; {
	case corner == '╹' && p.isEdge(bottom, left+1, '▀'):
		upper, signs = '▄', "┃"
	case p.isEdge(bottom, left, '▀'):
		upper, signs, textAt = '▄', " ", left+3
	case !p.isEdge(bottom, left, '─'):
		return b, false
	}
	b.top, b.bottom = bottom-1, bottom
	for b.top >= 0 && (!p.isEdge(b.top, left+1, upper) || !strings.ContainsRune("─▄╻", rows.At(p.rows[b.top], left).Rune)) {
		b.top--
	}
	if b.top < 0 || b.top == bottom-1 {
		return b, false
	}
	if b.sign = rows.At(p.rows[b.top+1], left).Rune; !strings.ContainsRune(signs, b.sign) {
		return b, false
	}
	inside := rows.Columns(p.rows[b.top+1:bottom], textAt, p.width)
	b.text = strings.Join(rows.Texts(inside), "\n")
	if y := p.cursor.Y - b.top - 1; p.cursor.Visible && 0 <= y && y < len(inside) {
		before := append(rows.Texts(inside[:y]), rows.Cut(inside[y], 0, p.cursor.X-textAt).Text)
		b.beforeCursor, b.indented = strings.Join(before, "\n"), p.cursor.X > textAt
	}
	return b, true
}

// isEdge reports whether r fills a row from that column to the last but one.
func (p pane) isEdge(y, from int, r rune) bool {
	return from < p.width-1 && rows.IsRule(screen.Row{Cells: p.rows[y].Cells[from : p.width-1]}, r)
}
