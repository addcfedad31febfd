package copilot

import (
	"slices"
	"strings"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

const (
	spinners = "●◉◎○∙∘"
	// Below compactWidth, a turn takes the whole footer. From there on it follows the mode, which may leave it no room.
	compactWidth = 80
)

// footer is what the row below the box says. Further rows hold wrapped hints, or a user's status line.
type footer struct {
	working, loading bool
	// atRest is true if it shows something that a turn would replace.
	atRest bool
	// elsewhere is true while the sidebar, the help or Vim's normal mode has the keys.
	elsewhere        bool
	shell, inserting bool
	model            string
}

func readFooter(row screen.Row, width int) (f footer) {
	text := rows.Join(row.Text)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
	}
	mode, inserting := strings.CutPrefix(text, "-- INSERT -- · ")
	starts := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(mode, part) })
	}
	stoppable := has("esc interrupt", "esc edit", "esc stop", "esc cancel", "again to interrupt", "again to edit", "again to stop")
	spins := strings.ContainsAny(text, spinners)
	f.loading = spins && !stoppable && has(" Loading:", " Resuming session")
	f.working = stoppable || spins && !f.loading
	f.atRest = has("← open", "← use", "/ commands", " background /") || starts("Update: ") ||
		width < compactWidth && starts("Interactive", "Plan", "Autopilot", "plan", "autopilot")
	f.elsewhere = !f.working && (has("→ focus", "close help", "q manage queue") || starts("-- NORMAL", "search ·", "/ commands · ctrl+e"))
	f.shell = !f.working && (has("exit shell mode", "interactive shell") || starts("Shell", "shell"))
	f.inserting = inserting
	if !f.working && !f.loading {
		f.model = modelIn(row, width)
	}
	return f
}

// modelIn reads the name at the row's right end, where a gap sets it apart from the hints.
func modelIn(row screen.Row, width int) string {
	gap := strings.LastIndex(row.Text, "   ")
	if gap < 0 || rows.At(row, width-2).Rune == ' ' {
		return ""
	}
	for part := range strings.SplitSeq(strings.TrimSpace(row.Text[gap:]), " · ") {
		if part != "stashed" && !strings.HasPrefix(part, "ctrl+") && !strings.HasSuffix(part, "…") {
			return part
		}
	}
	return ""
}
