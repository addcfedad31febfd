package practice

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"agentd/aca"
	"agentd/rpc"
)

// What the screen is made of. All but the labels start a row, where no prompt or reply can stand.
const (
	Model       = "practice"
	TitlePrefix = "practice "
	Footer      = "Practice agent, no AI"
	Rule        = "─"
	// MarkClipped starts the upper rule when the start of the draft is out of sight.
	MarkClipped = "↑"
	MarkCursor  = "❯"
	// MarkWaiting starts the row that stands for a question behind a draft.
	MarkWaiting = "! "
	MarkKind    = "? "
	MarkDetail  = "│ "
	// MarkWrapped starts a row that goes on from the one above, in a detail or the text field.
	MarkWrapped = "┆ "
	MarkCut     = "⋮"
	MarkField   = "» "
	Ticked      = "[x] "
	Unticked    = "[ ] "

	LabelNo    = "No"
	LabelOther = "Something else"
)

func faint(text string) string { return "\x1b[2m" + text + "\x1b[m" }

// draw repaints the whole screen in one synchronized frame.
func (a *Agent) draw() {
	cols, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || cols < 8 || height < 1 {
		cols, height = 80, 24
	}
	rows, cursor := a.cover, "\x1b[?25l"
	if rows == nil {
		d := a.dialog()
		if d != nil {
			rows = d.rows(cols, height)
		} else {
			rows = a.box(cols, height)
		}
		rows = append(rows, faint(strings.Repeat(Rule, cols)), faint(Footer+" · "+a.hint(d)))
		rows = append(a.recent(cols, height), rows...)
		rows = rows[max(0, len(rows)-height):]
		if last := len(rows) - 3; d == nil && last >= 0 {
			column := 3
			if a.draft != "" {
				column = ansi.StringWidth(rows[last]) + 1
			}
			cursor = fmt.Sprintf("\x1b[%d;%dH\x1b[?25h", last+1, column)
		}
	}
	var frame strings.Builder
	for y := range height {
		fmt.Fprintf(&frame, "\x1b[%d;1H\x1b[2K", y+1)
		if y < len(rows) {
			frame.WriteString(ansi.Truncate(rows[y], cols, ""))
		}
	}
	frame.WriteString(cursor)
	// A repaint that changes nothing, as under a dialog, would only wake whoever watches.
	if painted := frame.String(); painted != a.painted || a.signals != "" {
		_, err = os.Stdout.WriteString("\x1b[?2026h" + a.signals + painted + "\x1b[?2026l")
		a.painted, a.signals = painted, ""
		a.fail(err)
	}
}

func (a *Agent) hint(d *dialog) string {
	switch {
	case d == nil:
		return "/new · /quit"
	case d.kind == rpc.QuestionMulti:
		return "space ticks · enter sends · esc refuses"
	}
	return "enter picks · tab on No adds a note · esc refuses"
}

// recent returns the end of the conversation, indented.
func (a *Agent) recent(cols, height int) (rows []string) {
	a.history = a.history[max(0, len(a.history)-rpc.MaxRows):]
	for _, text := range a.history[max(0, len(a.history)-height):] {
		rows = append(rows, marked("  ", "  ", ansi.Wrap(spaced(text), cols-2, ""))...)
	}
	return append(rows, "")
}

func (a *Agent) box(cols, height int) (rows []string) {
	switch t := a.turn; {
	case t == nil || !t.begun:
	case t.asking != nil:
		rows = append(rows, MarkWaiting+"A question waits behind your draft.")
	default:
		spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		rows = append(rows, fmt.Sprintf("\x1b[36m%c Working\x1b[m %s", spinner[t.spin%len(spinner)], faint("(esc to interrupt)")))
	}
	top, most := strings.Repeat(Rule, cols), max(1, height/2)
	// No more than this can be in sight, and a draft may be a megabyte.
	tail := strings.ToValidUTF8(a.draft[max(0, len(a.draft)-4*cols*most):], "")
	draft := strings.Split(hardWrap(tail, cols), "\n")
	if len(draft) > most || len(tail) < len(a.draft) {
		top, draft = MarkClipped+strings.Repeat(Rule, cols-1), draft[max(0, len(draft)-most):]
	}
	if a.draft == "" {
		draft[0] = faint("Type a prompt")
	}
	return append(append(rows, faint(top)), marked(MarkCursor+" ", "  ", strings.Join(draft, "\n"))...)
}

func (d *dialog) rows(cols, height int) []string {
	rows := []string{faint(strings.Repeat(Rule, cols)), "\x1b[1;33m" + MarkKind + string(d.kind) + "\x1b[m " + d.counter}
	rows = append(rows, marked("  ", "  ", ansi.Wrap(d.text, cols-2, ""))...)
	var below []string
	for i, label := range d.labels {
		cursor, box := " ", ""
		if i == d.selected {
			cursor = MarkCursor
		}
		if d.kind == rpc.QuestionMulti {
			box = map[bool]string{true: Ticked, false: Unticked}[d.ticked[i]]
		}
		below = append(below, fmt.Sprintf("%s %d. %s%s", cursor, i+1, box, label))
	}
	if d.typing {
		field := strings.Split(hardWrap(d.field, cols), "\n")
		below = append(below, marked(MarkField, MarkWrapped, strings.Join(field[max(0, len(field)-height/3):], "\n"))...)
	}
	var detail []string
	for line := range strings.Lines(aca.Clean(d.detail)) {
		detail = append(detail, marked(MarkDetail, MarkWrapped, hardWrap(strings.TrimSuffix(line, "\n"), cols))...)
	}
	if room := max(1, height-len(rows)-len(below)-2); len(detail) > room {
		detail = append(detail[:room-1], MarkCut)
	}
	return append(append(rows, detail...), below...)
}

// hardWrap breaks text to fit beside a mark, and keeps its spaces.
func hardWrap(text string, cols int) string { return ansi.Hardwrap(spaced(text), cols-2, true) }

func spaced(text string) string { return strings.ReplaceAll(text, "\t", "    ") }

// marked returns the lines of text, each behind a mark.
func marked(first, others, text string) []string {
	return strings.Split(first+strings.ReplaceAll(text, "\n", "\n"+others), "\n")
}
