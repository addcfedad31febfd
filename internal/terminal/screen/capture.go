package screen

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// snapshotBuffers are kept between snapshots, so that only a row whose text has changed
// costs an allocation.
type snapshotBuffers struct {
	Snapshot
	text []byte
}

// Snapshot returns the screen as it is now.
func (t *Terminal) Snapshot() *Snapshot {
	g, s := &t.grid, &t.snapshot
	if s.Cols != g.cols || len(s.Rows) != g.rows {
		s.Cols, s.Rows = g.cols, make([]Row, 0, g.rows)
		for cells := range slices.Chunk(make([]Cell, g.cols*g.rows), g.cols) {
			s.Rows = append(s.Rows, Row{Cells: cells})
		}
	}
	for y, line := range *g.shown {
		t.captureRow(&s.Rows[y], line)
	}
	s.Cursor = Cursor{X: g.cursor.X, Y: g.cursor.Y, Visible: t.settings.has(modeCursorVisible)}
	s.Modes, s.Title, s.Status, s.Progress = t.Modes(), t.title, t.status, t.progress
	return &s.Snapshot
}

func (t *Terminal) captureRow(row *Row, line []glyph) {
	text, cells := t.snapshot.text[:0], row.Cells[:len(line)]
	for x, g := range line {
		cell := Cell{Rune: g.Char, FG: Color(g.FG & colorMask), BG: Color(g.BG & colorMask), Attrs: Attr(g.Mode & publicAttrs)}
		if g.Char >= ' ' && g.Char < del {
			text = append(text, byte(g.Char))
		} else {
			start := len(text)
			if text = t.appendChar(text, g.Char); g.Char >= firstCluster {
				cell.Rune, _ = utf8.DecodeRune(text[start:])
			}
		}
		cells[x] = cell
	}
	t.snapshot.text = text
	if text = bytes.TrimRight(text, " "); row.Text != string(text) {
		row.Text = string(text)
	}
}
