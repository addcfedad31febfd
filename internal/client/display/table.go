package display

import (
	"slices"
	"strings"
)

const columnGap = 2

// Column heads a column of a Table.
type Column struct {
	Title string
	// Flexible columns are cut, down to their titles, when the terminal is too narrow.
	Flexible bool
	// Right aligns a column of numbers.
	Right bool
}

// Cell is a table's text, which need not be safe, and its colour.
type Cell struct {
	Text  string
	Color Color
}

// Table aligns rows under their columns. A terminal is spared the columns that are empty
// throughout; a pipe gets them all, uncut, with "-" in an empty cell.
func (s Style) Table(columns []Column, rows [][]Cell) string {
	lines := [][]Cell{make([]Cell, len(columns))}
	for i, column := range columns {
		lines[0][i] = Cell{column.Title, Faint}
	}
	for _, row := range rows {
		row = slices.Clone(row)
		for i := range row {
			if row[i].Text = Line(row[i].Text); row[i].Text == "" && s.Width == 0 {
				row[i].Text = "-"
			}
		}
		lines = append(lines, row)
	}
	widths := s.columnWidths(columns, lines[1:])

	var out strings.Builder
	for _, line := range lines {
		owed := 0
		for i, cell := range line {
			if widths[i] == 0 {
				continue
			}
			text := Fit(cell.Text, widths[i])
			room := widths[i] - Width(text)
			if columns[i].Right {
				owed, room = owed+room, 0
			}
			if text != "" {
				out.WriteString(strings.Repeat(" ", owed) + s.Paint(cell.Color, text))
				owed = 0
			}
			owed += room + columnGap
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// columnWidths gives 0 to a column that is left out.
func (s Style) columnWidths(columns []Column, rows [][]Cell) []int {
	widths := make([]int, len(columns))
	total := -columnGap
	for i, column := range columns {
		for _, row := range rows {
			widths[i] = max(widths[i], Width(row[i].Text))
		}
		if widths[i] > 0 {
			widths[i] = max(widths[i], Width(column.Title))
			total += widths[i] + columnGap
		}
	}
	for ; s.Width > 0 && total > s.Width; total-- {
		widest := -1
		for i, column := range columns {
			if column.Flexible && widths[i] > Width(column.Title) && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

// Field is a line of Fields.
type Field struct {
	Name, Value string
	Color       Color
}

// Fields aligns names and values, one pair a line, and leaves out those with no value.
func (s Style) Fields(fields []Field) string {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return f.Value == "" })
	width := 0
	for _, field := range fields {
		width = max(width, Width(Line(field.Name)))
	}
	var out strings.Builder
	for _, field := range fields {
		name := Line(field.Name)
		out.WriteString(s.Paint(Faint, name) + strings.Repeat(" ", width-Width(name)+columnGap))
		out.WriteString(s.Paint(field.Color, oneLine(field.Value)) + "\n")
	}
	return out.String()
}

// oneLine is Line for values such as paths, whose spaces matter.
func oneLine(s string) string { return strings.ReplaceAll(Text(s), "\n", " ") }
