package acatest

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// mutations are what a new release might do to a screen. Each replaces rows, and changes no cell in place.
var mutations = map[string][]func(*screen.Snapshot){
	"reworded hints":   {rewordHints},
	"unindented hints": {unindentHints},
	"other spinners":   {swapGlyphs(isSpinner, '◐')},
	"other pointers":   {swapGlyphs(func(r rune) bool { return strings.ContainsRune("❯›→●⏺", r) }, '➤')},
	"footer and banner": {
		func(s *screen.Snapshot) { insertRows(s, rows.Last(s.Rows)+1, "  3 checks passed · main") },
		func(s *screen.Snapshot) { insertRows(s, 0, " A new release is out.", "") },
	},
	"a survey": {addSurvey},
}

var hint = regexp.MustCompile(`(?i)\b(esc|escape|enter|tab|ctrl\+\w)\b|for shortcuts`)

var rewordings = strings.NewReplacer(
	"interrupt", "stop", "cancel", "go back", "confirm", "accept", "select", "pick", "navigate", "move", "submit", "send",
	"shortcuts", "help", "amend", "change", "continue", "go on", " to ", ": ",
)

func rewordHints(s *screen.Snapshot) {
	for y, row := range s.Rows {
		if !hint.MatchString(row.Text) {
			continue
		}
		// Each run of one style is reworded by itself, so that the styles stay.
		var cells []screen.Cell
		for rest := row.Cells; len(rest) > 0; {
			style, n := rest[0], 0
			for n < len(rest) && rest[n].FG == style.FG && rest[n].BG == style.BG && rest[n].Attrs == style.Attrs {
				n++
			}
			for _, style.Rune = range rewordings.Replace(runesOf(rest[:n])) {
				cells = append(cells, style)
			}
			rest = rest[n:]
		}
		s.Rows[y] = rowOf(cells, s.Cols)
	}
}

func unindentHints(s *screen.Snapshot) {
	for y, row := range s.Rows {
		if hint.MatchString(row.Text) && y != s.Cursor.Y {
			s.Rows[y] = rowOf(slices.Clone(row.Cells[rows.Indent(row.Text):]), s.Cols)
		}
	}
}

func isSpinner(r rune) bool {
	return rows.IsBraille(r) || strings.ContainsRune("✻✽✶✳✢◦■⬝", r)
}

func swapGlyphs(matches func(rune) bool, with rune) func(*screen.Snapshot) {
	return func(s *screen.Snapshot) {
		for y, row := range s.Rows {
			if !strings.ContainsFunc(row.Text, matches) {
				continue
			}
			cells := slices.Clone(row.Cells)
			for x := range cells {
				if matches(cells[x].Rune) {
					cells[x].Rune = with
				}
			}
			s.Rows[y] = rowOf(cells, s.Cols)
		}
	}
}

var busy = regexp.MustCompile(`(?i)esc (to )?(interrupt|cancel)[^a-z]|^[·*] \S+…`)

// addSurvey puts a question that takes no keys under the lowest row that shows a turn.
func addSurvey(s *screen.Snapshot) {
	y := rows.Above(s.Rows, len(s.Rows), func(row screen.Row) bool {
		first, _ := utf8.DecodeRuneInString(strings.TrimSpace(row.Text))
		return isSpinner(first) || busy.MatchString(row.Text)
	})
	if y >= 0 {
		insertRows(s, y+1, "", "● How is it going? (optional)", "  1: Bad   2: Fine   3: Good")
	}
}

func insertRows(s *screen.Snapshot, at int, texts ...string) {
	for i, text := range texts {
		var cells []screen.Cell
		for _, r := range text {
			cells = append(cells, screen.Cell{Rune: r})
		}
		s.Rows = slices.Insert(s.Rows, at+i, rowOf(cells, s.Cols))
	}
	if s.Cursor.Y >= at {
		s.Cursor.Y += len(texts)
	}
}

func rowOf(cells []screen.Cell, cols int) screen.Row {
	for len(cells) < cols {
		cells = append(cells, screen.Cell{Rune: ' '})
	}
	return screen.Row{Text: strings.TrimRight(strings.ReplaceAll(runesOf(cells[:cols]), "\x00", ""), " "), Cells: cells[:cols]}
}

func runesOf(cells []screen.Cell) string {
	runes := make([]rune, len(cells))
	for x, cell := range cells {
		runes[x] = cell.Rune
	}
	return string(runes)
}
