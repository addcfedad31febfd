package codex

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// readAbove reads what stands on the box: queued input, then a turn's status line or else
// the last entry of the history. Each begins at the screen's edge. A notice that is none of these
// may stand between them.
func readAbove(above []screen.Row, r *aca.Reading) {
	for end, lowest := len(above), true; end > 0; {
		start := max(rows.Above(above, end-1, startsAtEdge), 0)
		block := above[start:end]
		r.Background = r.Background || (lowest && slices.ContainsFunc(block, isBackgroundNotice))
		switch head := block[0]; {
		case isStatusLine(head), r.Signal == state.SignalNone && isPlainStatusLine(head):
			r.Turn, r.Ended = true, ""
			switch words := strings.TrimLeftFunc(head.Text, func(r rune) bool { return !unicode.IsLetter(r) }); {
			case strings.HasPrefix(words, saysCompacting):
				r.Doing = rpc.DoingCompacting
			case strings.HasPrefix(words, saysReconnecting):
				r.Doing = rpc.DoingRetrying
			}
			return
		case isQueue(head):
			readQueue(block, above[:start], r)
		default:
			if lowest {
				r.Ended, lowest = ending(above[:start+1]), false
			}
			if isEntry(head) {
				return
			}
		}
		end = start
	}
}

// mayBeStreaming reports whether the history ends in a reply with no note of the turn's end under it.
func mayBeStreaming(history []screen.Row) bool {
	last := rows.Above(history, len(history)-1, hasText)
	if last < 0 || (isQuiet(firstCell(history[last])) && !startsAtEdge(history[last])) {
		return false
	}
	head := rows.Above(history, last, startsAtEdge)
	return head < 0 || cellAt(history[head], 0).Rune == bullet
}

func isEntry(row screen.Row) bool { return strings.ContainsRune(historyMarks, cellAt(row, 0).Rune) }

// ending reads the note of a turn that was cut short. Its rows all start at the edge.
func ending(history []screen.Row) rpc.Turn {
	switch first := history[min(rows.Above(history, len(history)-1, isBlank)+1, len(history)-1)].Text; {
	case strings.HasPrefix(first, string(errorMark)+" "+saysInterrupted):
		return rpc.TurnInterrupted
	case strings.HasPrefix(first, string(errorMark)+" "):
		return rpc.TurnError
	}
	return ""
}

// isStatusLine knows "• Working (6s • esc to interrupt)" by its faint clock, since the words
// vary and the hint may be unbound. Where long words push the clock out, the bullet must do.
// Without animations there is none, but no other row at the edge is cut short.
func isStatusLine(row screen.Row) bool {
	mark := cellAt(row, 0)
	switch {
	case mark.Rune == hollowBullet:
		return true
	case !startsAtEdge(row) || (mark.Rune != bullet && strings.ContainsRune(historyMarks, mark.Rune)):
		return false
	case mark.Rune == bullet && !mark.Is(screen.Faint) && isQuiet(cellAt(row, margin)):
		return true
	case mark.Rune != bullet && strings.HasSuffix(textFrom(row, len(row.Cells)-margin), ellipsis):
		return true
	}
	for x, cell := range row.Cells {
		if cell.Rune == '(' && isQuiet(cell) && isClock(textFrom(row, x+1)) {
			return true
		}
	}
	return false
}

// isPlainStatusLine goes by the words, for when no signal could correct a status line in other
// styles. A reply's bullet is faint.
func isPlainStatusLine(row screen.Row) bool {
	mark := cellAt(row, 0)
	return mark.Rune == bullet && !mark.Is(screen.Faint) && isClock(row.Text[strings.LastIndexByte(row.Text, '(')+1:])
}

// isClock reports whether text starts with "6s", "1m 05s" or the like, and a status line's end.
func isClock(text string) bool {
	rest := strings.TrimLeft(text, "0123456789hms ")
	clock := strings.TrimSpace(strings.TrimSuffix(text, rest))
	if clock == "" || clock[0] < '0' || clock[0] > '9' {
		return false
	}
	return rest == ellipsis || strings.HasSuffix(clock, "s") && (strings.HasPrefix(rest, string(bullet)) || strings.HasPrefix(rest, ")"))
}

func isBackgroundNotice(row screen.Row) bool {
	return rows.Indent(row.Text) == margin && isQuiet(firstCell(row)) && countOf(row.Text, nounBackground) > 0
}

// countOf returns the number in text such as "2 questions", or 0.
func countOf(text, noun string) int {
	number, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	if n, err := strconv.Atoi(number); err == nil && strings.HasPrefix(rest, noun) {
		return n
	}
	return 0
}

func isQueue(row screen.Row) bool { return startsWithAny(row.Text, queueHeads) }

func readQueue(queue, history []screen.Row, r *aca.Reading) {
	for _, row := range queue {
		mark := firstCell(row)
		if rows.Indent(row.Text) != margin || !isQuiet(mark) {
			continue
		}
		// A queued message is the next turn, even in the moment between two.
		r.Turn = r.Turn || mark.Rune == queuedMark
		if pending := countOf(textFrom(row, margin+1), nounQuestion); mark.Rune == questionMark && pending > 0 {
			readAsyncNotice(history, pending, r)
		}
	}
}
