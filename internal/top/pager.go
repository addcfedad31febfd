package top

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
)

// pager is a screen of lines that scroll. Its work at each key is bounded by the window, not by the text.
type pager struct {
	title string
	lines lines
	// keys are its own, beside those that scroll.
	keys []binding
	// pointed gives it a cursor, and with it the arrows move that.
	pointed bool
	// tail keeps the end in view as lines are added.
	tail        bool
	top, cursor place

	style       display.Style
	width, room int
	// stop ends the requests that fill it.
	stop context.CancelFunc
}

// place is a row of a wrapped line.
type place struct{ line, row int }

func (p place) before(other place) bool {
	return cmp.Or(cmp.Compare(p.line, other.line), cmp.Compare(p.row, other.row)) < 0
}

func (p *pager) page() *pager { return p }

func (*pager) input() *editor { return nil }

func (p *pager) footer() string { return strings.TrimSpace("esc back  ? help  " + hints(p.keys)) }

func (p *pager) leave(*model) {
	if p.stop != nil {
		p.stop()
	}
}

// restart drops the requests that are open, and returns the context for new ones.
func (p *pager) restart(m *model) (ctx context.Context) {
	p.leave(m)
	ctx, p.stop = context.WithCancel(m.ctx)
	return ctx
}

func (p *pager) press(m *model, key tea.KeyPressMsg) tea.Cmd {
	move := func(rows int) func(*model) tea.Cmd {
		return func(*model) tea.Cmd { return p.move(rows) }
	}
	common := []binding{
		{"up k", "", "a line up", move(-1)},
		{"down j", "", "a line down", move(1)},
		{"home g", "", "to the start", func(*model) tea.Cmd { return p.goTo(0) }},
		{"end G", "", "to the end", func(*model) tea.Cmd { return p.goTo(len(p.lines)) }},
		{"q", "", "back", (*model).back},
	}
	common = slices.DeleteFunc(common, func(b binding) bool {
		return slices.ContainsFunc(p.keys, func(own binding) bool { return own.keys == b.keys })
	})
	return m.dispatch(slices.Concat(p.keys, common), key)
}

// rowsOf wraps a line, which gives at least one row.
func (p *pager) rowsOf(i int) []string {
	l, wrapped := p.lines[i], page{style: p.style, width: p.width - display.Width(pointer)}
	if wrapped.hang(l.gutter, l.color, l.text); len(wrapped.rows) == 0 {
		return []string{l.gutter}
	}
	return wrapped.rows
}

// step returns the place so many rows further down, within the text.
func (p *pager) step(at place, rows int) place {
	if len(p.lines) == 0 {
		return place{}
	}
	if last := len(p.lines) - 1; at.line > last {
		at = place{last, len(p.rowsOf(last))}
	}
	at.row = min(at.row, len(p.rowsOf(at.line))-1) + rows
	for at.row < 0 && at.line > 0 {
		at.line--
		at.row += len(p.rowsOf(at.line))
	}
	for at.line < len(p.lines)-1 && at.row >= len(p.rowsOf(at.line)) {
		at = place{at.line + 1, at.row - len(p.rowsOf(at.line))}
	}
	return place{at.line, min(max(at.row, 0), len(p.rowsOf(at.line))-1)}
}

// lastTop is where the window starts when it shows the end.
func (p *pager) lastTop() place { return p.step(place{line: len(p.lines)}, 1-max(p.room, 1)) }

func (p *pager) move(rows int) tea.Cmd {
	if p.pointed {
		p.cursor = p.step(p.cursor, rows)
	} else {
		p.top = p.step(p.top, rows)
		p.tail = rows > 0 && !p.top.before(p.lastTop())
	}
	return nil
}

func (p *pager) turn(pages int) {
	rows := pages * max(p.room-2, 1)
	if p.move(rows); p.pointed {
		p.top = p.step(p.top, rows)
	}
}

// goTo puts a line at the top. Past the last line, that is the end.
func (p *pager) goTo(line int) tea.Cmd {
	p.top, p.cursor, p.tail = place{line: line}, place{line: line}, line >= len(p.lines) && !p.pointed
	return nil
}

// find returns the nearest line that fits, from a line on in a direction, or -1.
func (p *pager) find(from, direction int, fits func(about any) bool) int {
	for i := from; 0 <= i && i < len(p.lines); i += direction {
		if fits(p.lines[i].about) {
			return i
		}
	}
	return -1
}

func isAnything(about any) bool { return about != nil }

// hop moves the cursor to the next item of a list.
func (p *pager) hop(direction int) tea.Cmd {
	if i := p.find(p.cursor.line+direction, direction, isAnything); i >= 0 {
		p.cursor = place{line: i}
	}
	return nil
}

// current returns what the cursor is on, or nil.
func (p *pager) current() any {
	if i := p.find(min(p.cursor.line, len(p.lines)-1), -1, isAnything); i >= 0 {
		return p.lines[i].about
	}
	return nil
}

// replace takes new lines, and keeps the window and the cursor on what they showed, if that is still there.
func (p *pager) replace(fresh lines) {
	for _, at := range []*place{&p.top, &p.cursor} {
		anchor := p.find(min(at.line, len(p.lines)-1), -1, isAnything)
		if anchor < 0 {
			anchor = p.find(0, 1, isAnything)
		}
		if anchor < 0 {
			continue
		}
		if i := slices.IndexFunc(fresh, func(l line) bool { return l.about == p.lines[anchor].about }); i >= 0 {
			at.line = max(at.line+i-anchor, 0)
		}
	}
	p.lines = fresh
}

// fit takes the window's size, and scrolls as far as the cursor and the end need.
func (p *pager) fit(style display.Style, width, room int) {
	p.style, p.width, p.room = style, width, room
	p.top, p.cursor = p.step(p.top, 0), p.step(p.cursor, 0)
	if p.pointed {
		if earliest := p.step(p.step(p.cursor, min(2, room/2)), 1-max(room, 1)); p.top.before(earliest) {
			p.top = earliest
		}
		if p.cursor.before(p.top) {
			p.top = p.cursor
		}
	}
	if last := p.lastTop(); p.tail || last.before(p.top) {
		p.top = last
	}
}

// view returns the rows in the window.
func (p *pager) view() (shown []string) {
	blank := strings.Repeat(" ", display.Width(pointer))
	for at := p.top; at.line < len(p.lines) && len(shown) < p.room; at = (place{line: at.line + 1}) {
		for rows := p.rowsOf(at.line); at.row < len(rows) && len(shown) < p.room; at.row++ {
			if p.pointed && at == p.cursor {
				shown = append(shown, pointer+rows[at.row])
			} else {
				shown = append(shown, blank+rows[at.row])
			}
		}
	}
	return shown
}

// more says in which directions there is something to scroll to.
func (p *pager) more() (arrows string) {
	if p.top != (place{}) {
		arrows = "↑"
	}
	if p.top.before(p.lastTop()) {
		arrows += "↓"
	}
	return arrows
}

// sayOnly replaces the lines with one text.
func (p *pager) sayOnly(color display.Color, text string) tea.Cmd {
	p.lines = nil
	p.lines.say(color, text)
	return p.goTo(0)
}
