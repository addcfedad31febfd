package top

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agentd/internal/client/display"
	"agentd/rpc"
)

const (
	pointer                 = "❯ "
	selection display.Color = "1;7"
)

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true}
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
	if input := m.input(); input != nil {
		_, column := input.view(m.Style, m.width)
		view.Cursor = tea.NewCursor(column, max(m.height-2, 0))
	}
	view.SetContent(strings.Join(rows, "\n"))
	return view
}

// layout is the screen from top to bottom. Only the pane scrolls, within room rows.
type layout struct {
	above, pane, pinned, below []string
	room                       int
}

func (l layout) maxScroll() int { return max(len(l.pane)-l.room, 0) }

func (m *model) scrollBy(pages int) {
	l := m.layOut()
	m.scroll = min(max(min(m.scroll, l.maxScroll())+pages*max(l.room-2, 1), 0), l.maxScroll())
}

func (m *model) layOut() layout {
	l := layout{above: []string{m.header()}, below: m.footer()}
	if m.height >= 24 {
		l.above = append(l.above, "")
	}
	pane := page{style: m.Style, width: m.width - 1}
	switch d := m.dialog.(type) {
	case help:
		l.above = append(l.above, m.rule("Keys"))
		pane.help()
	case *form:
		l.above = append(l.above, m.rule(d.agent.Name+" asks"))
		pane.question(d.agent.Name, &d.question)
		options := page{style: m.Style, width: m.width - 1}
		cursorRow := options.options(d)
		free := m.height - len(l.above) - len(l.below)
		l.pinned = around(options.rows, cursorRow, max(free-len(pane.rows), free/2, 1))
	default:
		l.above = append(l.above, m.table(max(m.height/2-2, 1))...)
		if a := m.agent(m.selected); a != nil {
			l.above = append(l.above, "", m.rule(a.Name))
			pane.agent(a, &m.detail)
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

func (m *model) rule(title string) string {
	title = display.Line(title)
	rest := strings.Repeat("─", max(m.width-display.Width(title)-3, 0))
	return m.Style.Paint(display.Faint, "─ ") + m.Style.Paint(display.Bold, title) + m.Style.Paint(display.Faint, " "+rest)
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

// column is a column of the table, which needs a terminal of minWidth.
type column struct {
	display.Column
	minWidth int
	cell     func(*rpc.Agent) display.Cell
}

func (m *model) columns() []column {
	text := func(title string, minWidth int, flexible bool, of func(*rpc.Agent) string) column {
		return column{display.Column{Title: title, Flexible: flexible}, minWidth, func(a *rpc.Agent) display.Cell { return display.Cell{Text: of(a)} }}
	}
	return slices.DeleteFunc([]column{
		{display.Column{Title: "NAME", Flexible: true}, 0, func(a *rpc.Agent) display.Cell {
			if a.ID == m.selected {
				return display.Cell{Text: a.Name, Color: selection}
			}
			return display.Cell{Text: a.Name, Color: display.Bold}
		}},
		text("KIND", 70, false, func(a *rpc.Agent) string { return a.Kind }),
		{display.Column{Title: "STATE"}, 0, display.State},
		text("FOR", 30, false, func(a *rpc.Agent) string { return display.Age(a.StateSince, m.now) }),
		text("QUEUED", 60, false, func(a *rpc.Agent) string { return strings.TrimPrefix(fmt.Sprint(a.Queued), "0") }),
		text("CONTEXT", 95, false, func(a *rpc.Agent) string { return display.Context(a.Context) }),
		text("BRANCH", 80, true, func(a *rpc.Agent) string { return a.Branch }),
		text("PROJECT", 120, true, func(a *rpc.Agent) string { return display.Path(a.Project) }),
		text("DETAIL", 45, true, func(a *rpc.Agent) string { return cmp.Or(display.Detail(a), a.Title) }),
	}, func(c column) bool { return c.minWidth > m.width })
}

// table returns the heading and at most n agents, with the selected one among them.
func (m *model) table(n int) []string {
	switch {
	case !m.loaded:
		return []string{"  Connecting…"}
	case len(m.rows) == 0 && m.Filter != "all":
		return []string{"  No agent is " + display.Line(m.Filter) + ". f changes the filter."}
	case len(m.rows) == 0:
		return []string{"  No agents. Start one with: agentd start claude"}
	}
	shown := around(m.rows, m.position(), n)
	var titles []display.Column
	cells := make([][]display.Cell, len(shown))
	for _, c := range m.columns() {
		titles = append(titles, c.Column)
		for i := range shown {
			cells[i] = append(cells[i], c.cell(&shown[i]))
		}
	}
	style := display.Style{Colors: m.Style.Colors, Width: max(m.width-2, 1)}
	rows := strings.Split(strings.TrimSuffix(style.Table(titles, cells), "\n"), "\n")
	for i, row := range rows {
		if rows[i] = "  " + row; i > 0 && shown[i-1].ID == m.selected {
			rows[i] = pointer + row
		}
	}
	if len(shown) < len(m.rows) {
		rows = append(rows, m.Style.Paint(display.Faint, fmt.Sprintf("  %d of %d", m.position()+1, len(m.rows))))
	}
	return rows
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
	keys := "enter attach  s send  a answer  x stop  f filter  +/- window  ? help  q quit"
	if m.width < len(keys) {
		keys = "? help  q quit  enter attach  s send  a answer"
	}
	switch d := m.dialog.(type) {
	case confirmation:
		rows = append(rows, m.Style.Paint(display.Yellow, d.verb+" "+display.Line(d.agent.Name)+"?"))
	case *form:
		if d.stale(m) {
			rows = append(rows, m.Style.Paint(display.Red, "This question is no longer open."))
		}
	}
	if m.dialog != nil {
		keys = m.dialog.footer()
	}
	if _, answering := m.dialog.(*form); answering && m.now.Before(m.guard.ReadyAt()) {
		keys = "esc back"
	}
	if input := m.input(); input != nil {
		row, _ := input.view(m.Style, m.width)
		rows = append(rows, row)
	}
	var hints []string
	for hint := range strings.SplitSeq(keys, "  ") {
		key, what, _ := strings.Cut(hint, " ")
		hints = append(hints, m.Style.Paint(display.Bold, key)+" "+m.Style.Paint(display.Faint, what))
	}
	return append(rows, joinWithin(hints, m.width))
}
