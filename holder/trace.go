package holder

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
)

// answeredFor is how long a prompt and its reply must stand to count as a turn.
const answeredFor = 500 * time.Millisecond

// trace looks in a CLI's history for the prompt that was submitted last. Without signals
// or a transcript, that is the only proof of a turn that shows late or not at all.
type trace struct {
	// text is the squeezed prompt, and is empty while nothing is looked for.
	text string
	// copies is how many rows had its start before the paste.
	copies int
	// emptyBox are the rows that the paste changed: the box with its placeholder, and hints.
	emptyBox []string
	// echoed is true once the history has the prompt, and answered while a reply or a question follows it.
	echoed, answered bool
}

// traceOf compares the rows from before a paste with those from just before its Enter.
func traceOf(squeezed string, empty, filled []string) trace {
	t := trace{text: squeezed}
	t.emptyBox = slices.DeleteFunc(slices.Clone(empty), func(row string) bool { return slices.Contains(filled, row) })
	t.copies, _ = t.find(empty)
	return t
}

// find counts the rows that start with the prompt, and returns the last. A mark may stand
// before it, or the words of the box's own prompt.
func (t *trace) find(all []string) (copies, last int) {
	const enough = 12
	text := []rune(unmarked(t.text))
	start := string(text[:min(len(text), enough)])
	for y, row := range all {
		if slices.ContainsFunc(append([]string{""}, t.emptyBox...), func(mark string) bool {
			shown := unmarked(strings.TrimPrefix(row, mark))
			return shown != "" && strings.HasPrefix(shown, start) && strings.Contains(t.text, shown)
		}) {
			copies, last = copies+1, y
		}
	}
	return copies, last
}

func (t *trace) observe(all []string, reading aca.Reading) {
	asks := reading.Box == state.BoxAbsent && reading.Question != nil
	copies, last := t.find(all)
	// On any other screen the copy may be the one in the box.
	if copies <= t.copies || (reading.Box != state.BoxEmpty && !asks) {
		return
	}
	if t.echoed, t.answered = true, asks; asks {
		return
	}
	for _, row := range all[last+1:] {
		words := unmarked(row)
		if row == "" || (words != "" && strings.Contains(t.text, words)) {
			continue
		}
		// Notices stand further right, and a rule may carry a name.
		const replyIndent = 4
		t.answered = words != "" && rows.Indent(row) <= replyIndent && !strings.Contains(row, "──") &&
			!slices.Contains(t.emptyBox, row)
		return
	}
}

// unmarked squeezes a text from its first letter or digit on.
func unmarked(text string) string {
	return strings.TrimLeftFunc(aca.Squeeze(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
