package top

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agentd/internal/client/display"
)

const (
	pointer                 = "❯ "
	selection display.Color = "1;7"
)

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true, ReportFocus: !m.Quiet}
	if m.width <= 0 || m.height <= 0 {
		return view
	}
	l := m.layOut()
	scroll := min(m.scroll, l.maxScroll())
	rows := l.above
	if l.room > 0 {
		rows = append(rows, l.pane[scroll:min(scroll+l.room, len(l.pane))]...)
		if hidden := l.maxScroll() - scroll; hidden > 0 {
			rows[len(rows)-1] = m.Style.Paint(display.Bold, fmt.Sprintf("  … %d more lines (pgdn)", hidden+1))
		}
	}
	rows = append(rows, l.pinned...)
	rows = append(rows, make([]string, max(m.height-len(rows)-len(l.below), 0))...)
	rows = append(rows[:min(len(rows), max(m.height-len(l.below), 0))], l.below...)
	rows = rows[:min(len(rows), m.height)]
	for i, row := range rows {
		rows[i] = ansi.Truncate(row, m.width, "…")
	}
	view.Cursor = l.cursor
	view.SetContent(strings.Join(rows, "\n"))
	return view
}

// layout is the screen from top to bottom. Only the pane scrolls, within room rows.
type layout struct {
	above, pane, pinned, below []string
	room                       int
	cursor                     *tea.Cursor
}

func (l layout) maxScroll() int { return max(len(l.pane)-l.room, 0) }

func (m *model) scrollBy(pages int) {
	l := m.layOut()
	if p := m.pager(); p != nil {
		p.turn(pages)
		return
	}
	m.scroll = min(max(min(m.scroll, l.maxScroll())+pages*max(l.room-2, 1), 0), l.maxScroll())
}

func (m *model) layOut() layout {
	l := layout{above: []string{m.header()}, below: m.footer()}
	if m.height >= 24 {
		l.above = append(l.above, "")
	}
	if input := m.input(); input != nil {
		_, column := input.view(m.Style, m.width)
		l.cursor = tea.NewCursor(column, max(m.height-2, 0))
	}
	if p := m.pager(); p != nil {
		l.room = max(m.height-len(l.above)-1-len(l.below), 0)
		p.fit(m.Style, m.width-1, l.room)
		l.above, l.pane = append(l.above, m.rule(p.title, p.more())), p.view()
		return l
	}
	pane := page{style: m.Style, width: m.width - 1}
	switch d := m.dialog().(type) {
	case *help:
		l.above = append(l.above, m.rule("Keys", ""))
		pane.help(d.keys)
	case *starter:
		l.above = append(l.above, m.rule("New agent", ""))
		rows, column := d.view(m.Style, m.width)
		shown := around(rows, d.focus, max(m.height-len(l.above)-len(l.below), 1))
		if l.cursor != nil {
			l.cursor = tea.NewCursor(column, len(l.above)+slices.Index(shown, rows[d.focus]))
		}
		l.above = append(l.above, shown...)
	case *form:
		l.above = append(l.above, m.rule(d.agent.Name+" asks", ""))
		pane.question(d.agent.Name, &d.question)
		options := page{style: m.Style, width: m.width - 1}
		cursorRow := options.options(d)
		free := m.height - len(l.above) - len(l.below)
		l.pinned = around(options.rows, cursorRow, max(free-len(pane.rows), free/2, 1))
	default:
		l.above = append(l.above, m.table(max(m.height/2-2, 1))...)
		if a := m.agent(m.selected); a != nil {
			l.above = append(l.above, "", m.rule(a.Name, ""))
			pane.agent(a, &m.detail, len(m.reviews[a.ID]))
		}
	}
	l.pane, l.room = pane.rows, max(m.height-len(l.above)-len(l.pinned)-len(l.below), 0)
	return l
}

// around returns at most n rows, with the one at focus among them.
func around[T any](rows []T, focus, n int) []T {
	first := max(min(focus-n/2, len(rows)-n), 0)
	return rows[first:min(first+n, len(rows))]
}

// rule is a line with a title at its start, and a mark at its end.
func (m *model) rule(title, mark string) string {
	if mark != "" {
		mark = " " + mark + " "
	}
	title = display.Fit(display.Line(title), max(m.width-display.Width(mark)-3, 1))
	rest := strings.Repeat("─", max(m.width-display.Width(title+mark)-3, 0))
	return m.Style.Paint(display.Faint, "─ ") + m.Style.Paint(display.Bold, title) + m.Style.Paint(display.Faint, " "+rest) + m.Style.Paint(display.Bold, mark)
}

// header counts the agents in each state, whatever the filter.
func (m *model) header() string {
	counts := map[display.Cell]int{}
	for i := range m.agents {
		if m.inWindow(&m.agents[i]) {
			counts[display.State(&m.agents[i])]++
		}
	}
	parts := []string{m.Style.Paint(display.Bold, "agentd")}
	for _, word := range states {
		for state, n := range counts {
			if state.Text == word {
				parts = append(parts, m.Style.Paint(state.Color, fmt.Sprintf("%d %s", n, word)))
			}
		}
	}
	right := "filter " + display.Line(m.Filter) + " · window " + windowName(m.Window)
	if m.width < 60 {
		right = display.Line(m.Filter) + " · " + windowName(m.Window)
	}
	room := max(m.width-display.Width(right)-1, 0)
	left := joinWithin(parts, room)
	return left + strings.Repeat(" ", room-ansi.StringWidth(left)+1) + m.Style.Paint(display.Faint, right)
}

// joinWithin joins as many whole parts as fit.
func joinWithin(parts []string, width int) string {
	for ansi.StringWidth(strings.Join(parts, "  ")) > width {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, "  ")
}

func windowName(window time.Duration) string {
	switch {
	case window == 0:
		return "unlimited"
	case window%day == 0:
		return fmt.Sprintf("%dd", window/day)
	case window%time.Hour == 0:
		return fmt.Sprintf("%dh", window/time.Hour)
	case window%time.Minute == 0:
		return fmt.Sprintf("%dm", window/time.Minute)
	}
	return window.String()
}

// footer returns the notice, the row for typing, and the keys.
func (m *model) footer() []string {
	const maxNoticeRows = 3
	notice := page{style: m.Style, width: m.width}
	if !m.guard.Armed() {
		warning := m.warning()
		notice.add("", warning.Color, display.Line(warning.Text))
	}
	notice.add("", m.notice.Color, display.Line(m.notice.Text))
	rows := notice.rows[:min(len(notice.rows), maxNoticeRows)]
	keys := "? help  q quit  " + hints(bindings())
	if m.dialog() != nil {
		keys = m.dialog().footer()
	}
	early := m.now.Before(m.guard.ReadyAt())
	switch d := m.dialog().(type) {
	case *confirmation:
		rows = append(rows, m.Style.Paint(display.Yellow, d.question()))
	case *form:
		if d.stale(m) {
			rows = append(rows, m.Style.Paint(display.Red, "This question is no longer open."))
		}
	case *proposal, *queue, *starter, *differ:
	default:
		early = false
	}
	if early {
		// No key is offered before it counts.
		keys = "esc back"
	}
	if _, inPlace := m.dialog().(*starter); m.input() != nil && !inPlace {
		row, _ := m.input().view(m.Style, m.width)
		rows = append(rows, row)
	}
	var offered []string
	for hint := range strings.SplitSeq(keys, "  ") {
		key, what, _ := strings.Cut(hint, " ")
		offered = append(offered, m.Style.Paint(display.Bold, key)+" "+m.Style.Paint(display.Faint, what))
	}
	return append(rows, joinWithin(offered, m.width))
}
