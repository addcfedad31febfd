package generic

import (
	"regexp"
	"strings"
	"sync"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// promptMark is ">", ">>>", "name>", "›" or "You:". Shells' favourites, $ % # and ❯, are left out.
	promptMark = lazy(`^ {0,3}(?:(?:\pL[\pL\d_-]* ?)?>{1,3}|›|(?i:you|user) ?:)(?: |$)`)
	// framedMark may be one of those favourites, since no shell draws a box round it.
	framedMark = lazy(`^ {0,3}[>❯›](?: |$)`)
	// shellPrompt is a shell's prompt with a command after it, or the row above a two-row prompt.
	shellPrompt = lazy(`^\S*[$#❯] |^(?:\S*\D)?% |^(?:\(\S+\) )?\S+@\S+.*[$#%>](?: |$)|^➜ |^[~/]\S*(?: on .*)?$`)
	shellName   = lazy(`(?i)^ *(?:[a-z]{0,2}sh|fish|bash|shell|cmd|ps|root|admin|[bd]?quote|heredoc|cmdsubst|pipe) ?>`)
	asksToPick  = lazy(`(?i)\b(?:select|choose|choice|pick|confirm|continue|proceed|are you sure)\b.*[:?>] ?$|\bpress (?:enter|return|any key)\b`)
	yesOrNo     = lazy(`(?i)(?:\by(?:es)? ?(?:[/,|]|or) ?no?\b|\bno?/y(?:es)?\b|\(y\)es/\(n\)o)(?:/\S*)?[\])]?(?: ?[\[(]\w+[\])])?[ :?>]*(\w*)$`)
	secret      = lazy(`(?i)\b(?:(?:pass(?:word|phrase|code)|pin|secret|api[ _]key|token|verification code)\b(?:[^.]|\.\S)*[:>]|password ?\?) ?[*•]*$`)
)

// read believes only what is at the cursor, and leaves turns to motion.
func read(s *screen.Snapshot) aca.Reading {
	r, asks := readCommonQuestion(s)
	if !asks {
		r = readPrompt(s)
	}
	r.Mute, r.Signal = true, rows.Signal(s.Status)
	return r
}

// content returns a row without its frame, and the column in which that starts.
func content(row screen.Row) (screen.Row, int) {
	if inside, ok := rows.Unframe(row); ok {
		return inside, rows.Indent(row.Text) + 1
	}
	return row, 0
}

func hasWords(row screen.Row) bool {
	return strings.Trim(row.Text, " ─━═│╭╮╰╯┌┐└┘") != ""
}

// isBare reports whether a row holds a prompt's mark and at most one word.
func isBare(row screen.Row) bool {
	mark := promptMark().FindString(row.Text)
	return mark != "" && !strings.Contains(row.Text[len(mark):], " ")
}

// readCommonQuestion finds a password or a yes-or-no prompt, at the cursor or just above it.
func readCommonQuestion(s *screen.Snapshot) (r aca.Reading, asks bool) {
	if s.Cursor.Y >= len(s.Rows) {
		return r, false
	}
	at, _ := content(s.Rows[s.Cursor.Y])
	text, typed := strings.TrimSpace(at.Text), ""
	if mark := promptMark().FindString(at.Text); mark != "" && !isBare(at) {
		// Whatever the words are, they are a draft.
		return r, false
	}
	if isBare(at) && !secret().MatchString(text) || text == "" {
		y := rows.Above(s.Rows, s.Cursor.Y-1, hasWords)
		if y < 0 || s.Cursor.Y-y > 2 {
			return r, false
		}
		above, _ := content(s.Rows[y])
		text, typed = strings.TrimSpace(above.Text), at.Text[len(promptMark().FindString(at.Text)):]
		if answered := yesOrNo().FindStringSubmatch(text); answered != nil && answered[1] != "" {
			return r, false
		}
	}
	if secret().MatchString(text) {
		r.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: strings.TrimRight(text, "*• "), Options: []rpc.Option{}}
		r.Dialog.Style, r.Why = styleLine, "the cursor is at a request for a secret"
		return r, true
	}
	match := yesOrNo().FindStringSubmatch(text)
	if match == nil {
		return r, false
	}
	r.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: strings.TrimSpace(strings.TrimSuffix(text, match[1])), Options: []rpc.Option{
		{Label: "Yes", Takes: rpc.TakesChoice},
		{Label: "No", Takes: rpc.TakesChoice, Refuses: true},
	}}
	r.Dialog = aca.Dialog{Style: styleLetters, Field: match[1] + typed}
	if strings.Contains(strings.ToLower(strings.TrimSuffix(match[0], match[1])), "yes") {
		r.Dialog.Style = styleWords
	}
	r.Why = "the cursor is at a yes-or-no question"
	return r, true
}

func readPrompt(s *screen.Snapshot) (r aca.Reading) {
	if !s.Cursor.Visible || s.Cursor.Y >= len(s.Rows) {
		r.Why = "the cursor is hidden, so no row is known to take keys"
		return r
	}
	y, mark := promptAtCursor(s, func(y int) int {
		row, left := content(s.Rows[y])
		if left > 0 || y > 0 && rows.IsRule(s.Rows[y-1], '─') {
			return max(len(framedMark().FindString(row.Text)), len(promptMark().FindString(row.Text)))
		}
		return len(promptMark().FindString(row.Text))
	})
	if y < 0 {
		r.Why = "the cursor is not at a prompt such as > or name>"
		return r
	}
	// A shell shows "> " too, for as many rows as its command is unfinished.
	before := rows.Above(s.Rows, y-1, func(row screen.Row) bool { return !promptMark().MatchString(row.Text) })
	switch {
	case shellName().MatchString(s.Rows[y].Text), before >= 0 && shellPrompt().MatchString(s.Rows[before].Text):
		r.Why = "the prompt at the cursor may be a shell's"
	case asksToPick().MatchString(s.Rows[y].Text[:mark]), before >= 0 && before == y-1 && asksToPick().MatchString(s.Rows[before].Text):
		r.Why = "the prompt at the cursor follows a request to choose"
	default:
		r = readBox(s, y, mark)
		r.Why = "the cursor is at a prompt"
	}
	return r
}
