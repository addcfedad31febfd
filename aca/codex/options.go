package codex

import (
	"strings"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// list is a dialog's numbered options, and what lies around it.
type list struct {
	above, below []screen.Row
	entries      []listEntry
}

type listEntry struct {
	rows.Numbered
	rows []screen.Row
}

// findList finds the list at the foot of the screen by its selection, which is in bold or in colour.
func findList(all []screen.Row) (list, bool) {
	selected := rows.Above(all, len(all)-1, func(row screen.Row) bool {
		option, ok := rows.ParseNumbered(row.Text, string(pointer))
		at := rows.Indent(row.Text)
		return ok && option.Selected && at <= margin && isLit(cellAt(row, at)) && isLit(cellAt(row, at+2))
	})
	if selected < 0 {
		return list{}, false
	}
	numberAt := rows.Indent(all[selected].Text) + 2
	// begins reads row y as an option's first row.
	begins := func(y int) (rows.Numbered, bool) {
		option, ok := rows.ParseNumbered(all[y].Text, string(pointer))
		return option, ok && (y == selected || !option.Selected && rows.Indent(all[y].Text) == numberAt)
	}
	goesOn := func(y int) bool { return all[y].Text == "" || rows.Indent(all[y].Text) > numberAt }

	top := selected
	first, _ := begins(top)
	for y := top - 1; y >= 0 && first.Number > 1; y-- {
		if option, ok := begins(y); ok && option.Number == first.Number-1 {
			top, first = y, option
		} else if !goesOn(y) {
			break
		}
	}
	l, y := list{above: all[:top]}, top
	for ; y < len(all); y++ {
		if option, ok := begins(y); ok && option.Number == first.Number+len(l.entries) {
			l.entries = append(l.entries, listEntry{Numbered: option})
		} else if !goesOn(y) {
			break
		}
		last := &l.entries[len(l.entries)-1]
		last.rows = append(last.rows, all[y])
	}
	l.below = all[y:]
	return l, true
}

// options returns an option for each number up to the last in sight; those that have
// scrolled out of sight have no label.
func (l list) options(described bool) []rpc.Option {
	options := make([]rpc.Option, l.entries[0].Number-1)
	for i := range options {
		options[i].Takes = rpc.TakesChoice
	}
	shared := l.descriptionColumn()
	for _, entry := range l.entries {
		var label, description []string
		for _, row := range entry.rows {
			split := len(row.Cells)
			if described {
				split = entry.descriptionAt(row, shared)
			}
			label = append(label, rows.Cut(row, entry.Column, split).Text)
			description = append(description, textFrom(row, split))
		}
		options = append(options, rpc.Option{
			Label: joinLabel(label), Description: joinLabel(description), Takes: rpc.TakesChoice, Selected: entry.Selected,
		})
	}
	return options
}

// descriptionColumn returns where the descriptions of the options that are not selected start, or -1.
func (l list) descriptionColumn() int {
	for _, entry := range l.entries {
		if x := entry.descriptionAt(entry.rows[0], -1); !entry.Selected && x < len(entry.rows[0].Cells) {
			return x
		}
	}
	return -1
}

// descriptionAt finds the description on one of an option's rows: it is faint, or on the
// selected option the part that is not bold or that starts where the others' descriptions do.
func (e listEntry) descriptionAt(row screen.Row, shared int) int {
	for x := e.Column; x < len(row.Cells); x++ {
		cell := row.Cells[x]
		apart := cellAt(row, x-1).Rune == ' ' && cellAt(row, x-2).Rune == ' '
		if apart && cell.Rune != ' ' && (cell.Is(screen.Faint) || e.Selected && (x == shared || !cell.Is(screen.Bold))) {
			return x
		}
	}
	return len(row.Cells)
}

func isLit(cell screen.Cell) bool {
	return isStrong(cell) || (cell.FG != screen.Cell{}.FG && !rows.IsMuted(cell))
}

func isCut(option rpc.Option) bool {
	return option.Label == "" || strings.HasSuffix(option.Label, ellipsis) || strings.HasSuffix(option.Description, ellipsis)
}
