package pi

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// readWork reads the rows that end with the box's top rule. The spinner is in that rule, or on a row
// of its own above it: before 0.85, with an extension's editor, and for a "!" command.
func readWork(r *aca.Reading, above []screen.Row) {
	top := len(above) - 1
	// An extension can change both the spinner and the words, but not their place.
	if rule := above[top].Text; strings.ContainsFunc(rule, rows.IsBraille) || strings.HasPrefix(rule, "── ") && !r.Signal.AtRest() {
		working(r, rule)
		return
	}
	// Pi's signal says nothing of a "!" command.
	for _, row := range slices.Backward(above[:top]) {
		if l := loaderOf(row); l.isCertain() && (!r.Signal.AtRest() || strings.HasPrefix(l.words, shellWord)) {
			working(r, l.words)
			return
		}
	}
	// Widgets touch the rule, and a blank row parts them from the rest.
	gap := rows.Above(above, top-1, func(row screen.Row) bool { return row.Text == "" })
	paragraphs := rows.Paragraphs(above[:max(gap, 0)])
	if len(paragraphs) == 0 {
		return
	}
	last := paragraphs[len(paragraphs)-1][0]
	if r.Ended = ending(last); r.Ended == "" && !r.Signal.AtRest() && loaderOf(last).isLikely() {
		working(r, last.Text)
	}
}

func working(r *aca.Reading, words string) {
	r.Turn = true
	if compactWords().MatchString(words) {
		r.Doing = rpc.DoingCompacting
	} else if strings.Contains(words, retryWords) {
		r.Doing = rpc.DoingRetrying
	} else if strings.HasPrefix(words, shellWord) {
		r.Doing = rpc.DoingRunning
	}
}

// loader is a row of coloured words, and the glyph before them if that is drawn in another style. A reply
// has no colour, a thought is in italics, and a tool's output has one colour throughout.
type loader struct {
	glyph rune
	words string
}

func loaderOf(row screen.Row) (l loader) {
	x := rows.Indent(row.Text)
	if row.Text == "" || x > 1 {
		return l
	}
	first, words := rows.At(row, x), row.Text[x:]
	if glyph, rest, _ := strings.Cut(words, " "); rest != "" && utf8.RuneCountInString(glyph) <= 2 && !strings.ContainsFunc(glyph, unicode.IsLetter) {
		for x < len(row.Cells) && row.Cells[x].Rune != ' ' {
			x++
		}
		x++
		if next := rows.At(row, x); next.FG == first.FG && next.Attrs == first.Attrs || strings.ContainsRune(noSpinners, first.Rune) {
			return l
		}
		l.glyph, words = first.Rune, rest
	}
	if cell := rows.At(row, x); !isColoured(cell) || cell.Is(screen.Italic) || cell.Is(screen.Bold) || cell.BG != 0 {
		return loader{}
	}
	l.words = words
	return l
}

// isCertain is true of what is a spinner wherever it stands.
func (l loader) isCertain() bool {
	return rows.IsBraille(l.glyph) || l.glyph != 0 && workWords().MatchString(l.words)
}

// isLikely is true of what an extension may have made of the spinner. It counts only in the spinner's place.
func (l loader) isLikely() bool {
	return l.glyph != 0 && !unicode.IsDigit(l.glyph) || workWords().MatchString(l.words) || ellipsis().MatchString(l.words)
}

func isColoured(cell screen.Cell) bool { return cell.FG != 0 || cell.Is(screen.Faint) }

// notice returns the row's text if it is Pi's own. A reply with the same words has no colour.
func notice(row screen.Row) string {
	if x := rows.Indent(row.Text); x <= 1 && isColoured(rows.At(row, x)) {
		return row.Text[x:]
	}
	return ""
}

// ending reads Pi's notice of a turn cut short.
func ending(row screen.Row) rpc.Turn {
	switch text := notice(row); {
	case text == abortedNotice:
		return rpc.TurnInterrupted
	case strings.HasPrefix(text, errorNotice):
		return rpc.TurnError
	}
	return ""
}
