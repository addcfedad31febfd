package top

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"agentd/internal/client/display"
	"agentd/rpc"
)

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
		text("CHANGES", 40, false, func(a *rpc.Agent) string {
			if a.Changes == nil || a.Changes.Files == 0 {
				return ""
			}
			return counts(a.Changes.Added, a.Changes.Removed, false)
		}),
		text("QUEUED", 60, false, func(a *rpc.Agent) string { return strings.TrimPrefix(fmt.Sprint(a.Queued), "0") }),
		text("CONTEXT", 95, false, func(a *rpc.Agent) string { return display.Context(a.Context) }),
		text("TOKENS", 80, false, func(a *rpc.Agent) string { return display.TotalTokens(a.Usage) }),
		text("BRANCH", 80, true, func(a *rpc.Agent) string { return a.Branch }),
		text("PROJECT", 120, true, func(a *rpc.Agent) string { return display.Path(a.Project) }),
		text("DETAIL", 45, true, func(a *rpc.Agent) string {
			// The question and the changes have places of their own.
			rest := *a
			rest.Question, rest.Changes = nil, nil
			detail := display.Detail(&rest)
			if a.Question == nil {
				detail = cmp.Or(detail, a.Title)
			}
			return strings.Trim(display.Kinship(a, m.agents)+" · "+detail, " ·")
		}),
	}, func(c column) bool { return c.minWidth > m.width })
}

// table returns the heading and at most n rows of agents, with the selected one among them.
func (m *model) table(n int) []string {
	switch {
	case !m.loaded:
		return []string{"  Connecting…"}
	case len(m.rows) == 0 && m.Filter != "all":
		return []string{"  No agent is " + display.Line(m.Filter) + ". f changes the filter."}
	case len(m.rows) == 0:
		return []string{"  No agents. n starts one."}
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
	table := strings.Split(strings.TrimSuffix(style.Table(titles, cells), "\n"), "\n")
	var rows []string
	focus := 0
	before, _, _ := strings.Cut(ansi.Strip(table[0])+"  ", "DETAIL")
	for i, a := range shown {
		row := "  " + table[i+1]
		if a.ID == m.selected {
			row, focus = pointer+table[i+1], len(rows)
		}
		rows = append(rows, m.withQuestion(row, display.Width(pointer+before), a.Question)...)
	}
	all := len(shown) == len(m.rows) && len(rows) <= n
	if rows = append([]string{"  " + table[0]}, around(rows, focus, n)...); !all {
		rows = append(rows, m.Style.Paint(display.Faint, fmt.Sprintf("  %d of %d", m.position()+1, len(m.rows))))
	}
	return rows
}

// withQuestion adds what an agent asks: from the column of details on if it fits there, and otherwise on a row of its own.
func (m *model) withQuestion(row string, column int, q *rpc.Question) []string {
	if q == nil {
		return []string{row}
	}
	asks := display.Line(fmt.Sprintf("%.500s", q.Text))
	if q.Detail != "" && q.Kind == rpc.QuestionApproval {
		// The words of an approval are always the same, so its subject goes first.
		asks = display.Line(fmt.Sprintf("%.500s", q.Detail)) + " · " + asks
	}
	used := ansi.StringWidth(row)
	if gap := max(column-used, 2); used+gap+display.Width(asks) <= m.width {
		return []string{row + strings.Repeat(" ", gap) + m.Style.Paint(display.Yellow, asks)}
	}
	return []string{row, "    " + m.Style.Paint(display.Yellow, display.Fit(asks, max(m.width-4, 1)))}
}
