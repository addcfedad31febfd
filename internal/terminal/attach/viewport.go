package attach

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"agentd/internal/terminal/screen"
)

// viewport is the part of the agent's screen that a smaller window shows.
type viewport struct {
	// top and left are its first row and column.
	top, left int
	// down and right are how far the person has moved it from where it would lie by itself.
	down, right int
	// above are the screen's first rows, as they went into the window's scrollback.
	above [][]byte
}

// place shows the foot of what is drawn, where a CLI has its input box and its dialogs,
// unless that would leave the cursor out.
func (v *viewport) place(mirror *screen.Terminal, window screen.View) {
	snapshot := mirror.Snapshot()
	lowest, rightmost := mirror.RowsAbove(window), max(snapshot.Cols-window.Cols, 0)
	top, left := lowest, 0
	if x, y, found := caret(snapshot); found {
		top, left = max(min(top, y-window.Rows/3), 0), min(max(x+1-window.Cols, 0), rightmost)
	}
	v.top, v.left = min(max(top+v.down, 0), lowest), min(max(left+v.right, 0), rightmost)
	v.down, v.right = v.top-top, v.left-left
}

// caret finds the cursor, or the one inverse cell that many CLIs draw in its place near the foot.
func caret(s *screen.Snapshot) (x, y int, found bool) {
	if s.Cursor.Visible {
		return s.Cursor.X, s.Cursor.Y, true
	}
	const nearFoot = 8
	isInverse := func(cell screen.Cell) bool { return cell.Is(screen.Inverse) }
	drawn := 0
	for y, row := range slices.Backward(s.Rows) {
		if x := slices.IndexFunc(row.Cells, isInverse); x >= 0 && !slices.ContainsFunc(row.Cells[min(x+2, len(row.Cells)):], isInverse) {
			return x, y, true
		}
		if row.Text != "" {
			if drawn++; drawn == nearFoot {
				break
			}
		}
	}
	return 0, 0, false
}

// scrollback returns the rows that the window's scrollback lacks: those that have left the
// agent's screen, and those that lie above the window.
func (v *viewport) scrollback(mirror *screen.Terminal, window screen.View) (rows [][]byte) {
	for _, row := range mirror.TakeScrolled() {
		if len(v.above) > 0 && bytes.Equal(v.above[0], row) {
			v.above = v.above[1:]
		} else {
			v.above, rows = nil, append(rows, row)
		}
	}
	hidden := mirror.RowsAbove(window)
	// A row that came back into the window and changed there has to go up again.
	for y := hidden; y < len(v.above); y++ {
		if !bytes.Equal(v.above[y], mirror.Row(y)) {
			v.above = v.above[:y]
		}
	}
	for y := len(v.above); y < hidden; y++ {
		v.above = append(v.above, mirror.Row(y))
		rows = append(rows, v.above[y])
	}
	return rows
}

// mark says, in the room that the window's first row leaves, that text lies above it.
func (v *viewport) mark(mirror *screen.Terminal, window screen.View) string {
	rows := mirror.Snapshot().Rows
	if !slices.ContainsFunc(rows[:v.top], func(row screen.Row) bool { return row.Text != "" }) {
		return ""
	}
	const hint = "↑ Alt+PgUp"
	cells := rows[v.top].Cells
	end := min(v.left+window.Cols, len(cells))
	for _, mark := range []string{hint, "↑"} {
		start := end - len([]rune(mark)) - 1
		if start >= v.left && !slices.ContainsFunc(cells[start:end], func(cell screen.Cell) bool { return !strings.ContainsRune(" ─╌▔", cell.Rune) }) {
			return mark
		}
	}
	return ""
}

var (
	// panKey matches PgUp, PgDn, Home and End with Shift or Alt, and the kitty protocol's event.
	panKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[([156]);[23](:\d)?([~HF])`) })
	// mouseReport matches the SGR encoding, which every AI CLI asks for.
	mouseReport = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[<(\d+);(\d+);(\d+)([Mm])`) })
)

// take acts on the keys that move the viewport, and returns the others with the mouse's
// places as the agent counts them. Typing brings the viewport back.
func (v *viewport) take(keys []byte, window screen.View) []byte {
	if bytes.Contains(keys, []byte(pasteStart)) {
		v.down, v.right = 0, 0
		return keys
	}
	keys = panKey().ReplaceAllFunc(keys, func(key []byte) []byte {
		const release = ":3"
		rows, cols := max(window.Rows-1, 1), max(window.Cols/2, 1)
		switch match := panKey().FindStringSubmatch(string(key)); {
		case match[2] == release:
		case match[1] == "5":
			v.down -= rows
		case match[1] == "6":
			v.down += rows
		case match[3] == "H":
			v.right -= cols
		default:
			v.right += cols
		}
		return nil
	})
	if len(mouseReport().ReplaceAll(keys, nil)) > 0 {
		v.down, v.right = 0, 0
	}
	return mouseReport().ReplaceAllFunc(keys, func(report []byte) []byte {
		match := mouseReport().FindStringSubmatch(string(report))
		x, _ := strconv.Atoi(match[2])
		y, _ := strconv.Atoi(match[3])
		return fmt.Appendf(nil, "\x1b[<%s;%d;%d%s", match[1], x+v.left, y+v.top, match[4])
	})
}
