package claude

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// history is what the last item above the box says. An item starts at the screen's edge.
type history struct {
	spinning, retrying, compacting, awaitsPermission bool
	// settled is true if the item closes a turn.
	settled bool
	// replying is true if the item is a reply or a tool call, which no row has closed yet.
	replying   bool
	background bool
	ended      rpc.Turn
}

func readHistory(above []screen.Row) (h history) {
	y := rows.Above(above, len(above)-1, atEdge)
	// Warnings may follow the row that tells how a turn ended.
	for y >= 0 && strings.HasPrefix(above[y].Text, warningMark) {
		if h.ended = ending(strings.TrimPrefix(above[y].Text, warningMark)); h.ended != "" {
			h.settled = true
			return h
		}
		above = above[:y]
		y = rows.Above(above, y, atEdge)
	}
	if y >= 0 && hasSpinnerGlyph(above[y]) {
		return readSpinner(above[y:])
	}
	// Nothing is ever printed below a spinner, so what stands there is a notice of some new sort.
	if before := rows.Above(above, y-1, atEdge); before >= 0 && hasSpinnerGlyph(above[before]) {
		if spinner := readSpinner(above[before:y]); spinner.spinning {
			return spinner
		}
	}
	item := above[y+1:]
	if last := rows.Above(item, len(item)-1, isResultRow); last >= 0 {
		h.ended = ending(strings.TrimLeft(item[last].Text, " \u00a0"+resultMark))
		h.settled = h.ended != ""
	}
	h.replying = !h.settled && y >= 0 && startsWithMark(above[y].Text, dots, "")
	return h
}

// hasSpinnerGlyph takes any lone symbol at the edge that has no other meaning, since the glyphs vary.
func hasSpinnerGlyph(row screen.Row) bool {
	glyph, size := utf8.DecodeRuneInString(row.Text)
	isFrame := '─' <= glyph && glyph <= '▟'
	return strings.HasPrefix(row.Text[size:], " ") && (unicode.IsSymbol(glyph) || unicode.IsPunct(glyph)) &&
		!isFrame && glyph != shellMark && !strings.ContainsRune(pointers+dots+warningMark+resultMark, glyph)
}

// readSpinner reads the spinner, or the row with the same glyph that a finished turn leaves.
func readSpinner(item []screen.Row) (h history) {
	// A user's own words for the spinner may take several rows.
	end := slices.IndexFunc(item, func(row screen.Row) bool {
		return row.Text == "" || isResultRow(row) || rows.Indent(row.Text) > textColumn
	})
	if end < 0 {
		end = len(item)
	}
	_, text, _ := strings.Cut(rows.Join(rows.Texts(item[:end])...), " ")
	_, afterVerb, _ := strings.Cut(text, " ")
	if amount, ok := strings.CutPrefix(afterVerb, doneAfterVerb); ok && startsWithDigit(amount) && !strings.Contains(text, ellipsis) {
		// "Baked for 3s", or "Waiting for 1 background agent", which outlasts the agent.
		return history{settled: true, background: strings.Contains(rows.Join(rows.Texts(item)...), stillRunning)}
	}
	h.spinning = strings.Contains(text, ellipsis) || strings.Contains(strings.ToLower(text), retrying)
	h.retrying = strings.Contains(strings.ToLower(text), separator+retrying)
	h.compacting = h.spinning && strings.HasPrefix(text, compacting)
	h.awaitsPermission = strings.HasPrefix(text, awaitsPermission)
	return h
}

var surveyAnswers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(surveyPattern) })

// withoutSurvey takes out a survey, which may stand between any two parts of the screen.
func withoutSurvey(drawn []screen.Row, cursor screen.Cursor) ([]screen.Row, screen.Cursor) {
	for y := len(drawn) - 2; y >= 0; y-- {
		if !startsWithMark(drawn[y].Text, dots, "") || !surveyAnswers().MatchString(drawn[y+1].Text) {
			continue
		}
		top := y
		if y > 0 && drawn[y-1].Text == "" {
			top--
		}
		if cursor.Y > y {
			cursor.Y -= y + 2 - top
		}
		return slices.Concat(drawn[:top], drawn[y+2:]), cursor
	}
	return drawn, cursor
}

// startsWithMark reports whether text is one of the marks, a space, and then those words.
func startsWithMark(text, marks, words string) bool {
	mark, size := utf8.DecodeRuneInString(text)
	return strings.ContainsRune(marks, mark) && strings.HasPrefix(text[size:], " ") && strings.HasPrefix(text[size+1:], words)
}

func isResultRow(row screen.Row) bool { return strings.HasPrefix(row.Text, "  "+resultMark) }

func ending(text string) rpc.Turn {
	switch {
	case hasAnyPrefix(text, interruptions...):
		return rpc.TurnInterrupted
	case strings.HasPrefix(text, apiError):
		return rpc.TurnError
	}
	return ""
}
