package codex

import (
	"slices"
	"strings"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// footer is what the rows under the box say: a status line of the person's choice, then hints.
type footer struct {
	model string
	// started is true if the footer has anything that needs a session, and bare if it begins with the key for help,
	// where a status line would stand.
	started, bare bool
	turn, overlay bool
	// inserting and normal are the modes of Vim.
	inserting, normal bool
}

func readFooter(under []screen.Row) footer {
	var status []string
	for _, row := range under {
		// In some versions the status line shares its row with hints.
		if left := leftPart(row); rows.Indent(row.Text) == margin && len(hintsIn([]screen.Row{left})) == 0 {
			status = append(status, left.Text)
		}
	}
	keys := hintsIn(under)
	f := footer{model: modelIn(joinLabel(status)), turn: keys.offer(doesInTurn...)}
	f.started = f.model != "" || shows(under, saysContext) || keys.offer(doesAgents)
	first := slices.IndexFunc(under, hasText)
	f.bare = first < 0 || strings.HasPrefix(strings.TrimSpace(under[first].Text), keyHelp+" ")
	// Whatever Esc is said to do in words that are not known, there is something for it to end.
	f.overlay = keys.offer(doesLeave...) || !f.turn && slices.ContainsFunc(keys, func(h hint) bool {
		return h.key == keyEscape && !startsWithAny(h.does, doesAtRest)
	})
	if last := rows.Last(under); last >= 0 {
		if mode := vimMode().FindStringSubmatch(under[last].Text); mode != nil {
			f.inserting, f.normal = mode[1] != "", mode[2] != ""
		}
	}
	return f
}

// leftPart cuts off what stands at a row's right edge.
func leftPart(row screen.Row) screen.Row {
	for x := margin; x < len(row.Cells); x++ {
		if row.Cells[x].Rune == ' ' && cellAt(row, x+1).Rune == ' ' {
			return rows.Cut(row, 0, x)
		}
	}
	return row
}

// modelIn finds the model among the items of a status line, by the effort after it or by its name.
func modelIn(status string) string {
	for item := range strings.SplitSeq(status, itemSeparator) {
		words := strings.Fields(item)
		effort := slices.IndexFunc(words, func(word string) bool { return slices.Contains(efforts, word) })
		switch {
		case effort > 0 && effort >= len(words)-2:
			return strings.Join(words[:effort], " ")
		case strings.HasPrefix(strings.ToLower(item), modelPrefix):
			return item
		}
	}
	return ""
}
