package cursor

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

const (
	// footerRows is the most that a footer or a status line takes, even when wrapped.
	footerRows = 10
	// spinnerRows is how far above the box the spinner is looked for.
	spinnerRows = 12
)

// read works from the bottom up: Cursor draws inline, and leaves answered dialogs above.
func read(s *screen.Snapshot) aca.Reading {
	shown := s.Rows[:rows.Last(s.Rows)+1]
	if reading, ok := readFrame(shown); ok {
		return reading
	}
	if reading, ok := readApproval(shown); ok {
		return reading
	}
	b, ok := findBox(shown)
	if !ok {
		return aca.Reading{Screen: state.Screen{Why: "no input box and no dialog at the bottom of the screen"}}
	}
	if reading, ok := readRefusal(b); ok {
		return reading
	}

	var r aca.Reading
	r.Turn = b.stopHint || showsTurn(b)
	r.Background = slices.ContainsFunc(b.below, countsTasks)
	r.Model = model(b.below)
	switch {
	case !b.empty:
		r.Box, r.Text, r.Clipped, r.Why = state.BoxDraft, b.text, b.full, "the box holds text"
	case b.mark != '→' || slices.ContainsFunc(b.below, startsWith("^ ")):
		r.Box, r.Why = state.BoxDraft, "the box is in shell or cloud mode"
	case len(b.below) == 0:
		r.Why = "the box has no footer: Cursor is still loading, or its status line prints nothing"
	case !isFooter(b.below):
		r.Menu, r.Why = true, "what is under the box is not a footer"
	default:
		r.Box, r.Why = state.BoxEmpty, "the box shows its placeholder, above a footer"
	}
	return r
}

// showsTurn looks above the box, because a draft hides the hint inside it.
func showsTurn(b box) bool {
	nearest := true
	for _, row := range slices.Backward(b.above[max(0, len(b.above)-spinnerRows):]) {
		if row.Text == "" {
			nearest = false
			continue
		}
		// Replies are indented further than the spinner, so they cannot imitate it.
		x := rows.Indent(row.Text)
		first := row.Cells[x]
		if rows.IsBraille(first.Rune) && (x < 2 || nearest && (b.plain || first.FG != 0)) {
			return true
		}
		if nearest && startsWith("┌─ follow-ups")(row) {
			return true
		}
	}
	return false
}

// isFooter cannot go by words, since a status line may print anything. A dialog or a
// picker gives itself away by its height, a gap, a frame or a selection mark.
func isFooter(below []screen.Row) bool {
	return len(below) <= footerRows && !slices.ContainsFunc(below, func(row screen.Row) bool {
		return row.Text == "" || startsWith("→", "›", "▶", "┌", "╭", "└", "╰", "↓ more")(row)
	})
}

func countsTasks(row screen.Row) bool {
	words := strings.Fields(row.Text)
	return len(words) == 2 && strings.Trim(words[0], "0123456789") == "" && strings.TrimSuffix(words[1], "s") == "task"
}

// model reads Cursor's own footer, where the name wraps in its column above the directory.
func model(footer []screen.Row) string {
	directory := slices.IndexFunc(footer, startsWith("~", "/"))
	var name []string
	for _, row := range footer[:max(0, directory)] {
		if countsTasks(row) || strings.Contains(row.Text, "shift+tab") || startsWith("^ ")(row) {
			continue
		}
		column, _, _ := strings.Cut(strings.TrimPrefix(row.Text, "  "), "  ")
		column, _, _ = strings.Cut(column, "·")
		name = append(name, column)
	}
	return rows.Join(name...)
}

// startsWith matches a row whose text, past its indent, starts with one of the prefixes.
func startsWith(prefixes ...string) func(screen.Row) bool {
	return func(row screen.Row) bool {
		text := strings.TrimLeft(row.Text, " ")
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
	}
}
